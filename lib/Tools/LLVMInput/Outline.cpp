//===- Outline.cpp - Passes on the assembly of LLVM IR alone --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A trip through MLIR loses metadata and attributes. So the passes get only an
// outline of the module, and what they change is copied back.
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/LLVMInput.h"

#include "Input.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/TypeFromLLVM.h"
#include "ptx/Conversion/PTXToNVVM/AsmEffects.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::llvm_input;

namespace {
/// The names of a module, and its statements with what is known of their
/// operands.
class Outline {
public:
  Outline(const Input &input, MLIRContext *context);

  mlir::ModuleOp getModule() const { return *module; }
  /// In the order of the input's statements.
  ArrayRef<LLVM::InlineAsmOp> getOps() const { return ops; }

private:
  void addSymbols(const llvm::Module &source);
  LLVM::LLVMFuncOp addFunction(const llvm::Function &source);
  Value getOperand(llvm::Value *source, Location loc);
  void addStatement(const Input::Statement &statement);

  OpBuilder builder;
  LLVM::TypeFromLLVMIRTranslator types;
  OwningOpRef<mlir::ModuleOp> module;
  DenseMap<const llvm::Function *, LLVM::LLVMFuncOp> functions;
  SmallVector<LLVM::InlineAsmOp> ops;
};
} // namespace

Outline::Outline(const Input &input, MLIRContext *context)
    : builder(context), types(*context),
      module(mlir::ModuleOp::create(builder.getUnknownLoc())) {
  builder.setInsertionPointToEnd(module->getBody());
  addSymbols(*input.module);
  for (const Input::Statement &statement : input.statements)
    addStatement(statement);
}

void Outline::addSymbols(const llvm::Module &source) {
  (*module)->setAttr(compat::moduleAsmAttrName,
                     builder.getStrArrayAttr({source.getModuleInlineAsm()}));
  for (const llvm::GlobalVariable &global : source.globals())
    if (global.hasName())
      LLVM::GlobalOp::create(builder, module->getLoc(), builder.getI8Type(),
                             /*isConstant=*/false, LLVM::Linkage::External,
                             global.getName(), /*value=*/nullptr,
                             /*alignment=*/0, global.getAddressSpace());
  for (const llvm::Function &function : source)
    functions[&function] = addFunction(function);
}

LLVM::LLVMFuncOp Outline::addFunction(const llvm::Function &source) {
  MLIRContext *context = builder.getContext();
  auto function = LLVM::LLVMFuncOp::create(
      builder, module->getLoc(),
      source.hasName() ? source.getName().str()
                       : "unnamed." + std::to_string(functions.size()),
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(context), {}));
  if (source.isDeclaration())
    return function;
  if (!source.hasExternalLinkage())
    function.setLinkage(LLVM::Linkage::Internal);
  function.setAlwaysInline(
      source.hasFnAttribute(llvm::Attribute::AlwaysInline));
  function.setTargetCpu(source.getFnAttribute("target-cpu").getValueAsString());
  function.setTargetFeaturesAttr(LLVM::TargetFeaturesAttr::get(
      context, source.getFnAttribute("target-features").getValueAsString()));
  OpBuilder body = OpBuilder::atBlockEnd(function.addEntryBlock(builder));
  LLVM::ReturnOp::create(body, module->getLoc(), ValueRange());
  return function;
}

Value Outline::getOperand(llvm::Value *source, Location loc) {
  Type type = types.translateType(source->getType());
  if (auto *integer = dyn_cast<llvm::ConstantInt>(source);
      integer && type.isInteger())
    return LLVM::ConstantOp::create(builder, loc, type, integer->getValue());
  if (isa<llvm::GlobalVariable, llvm::Function>(source) && source->hasName())
    return LLVM::AddressOfOp::create(builder, loc, type, source->getName());
  // Poison stands for any other constant, and a cast for any other value.
  if (isa<llvm::Constant>(source))
    return LLVM::PoisonOp::create(builder, loc, type);
  return UnrealizedConversionCastOp::create(builder, loc, type, ValueRange())
      .getResult(0);
}

void Outline::addStatement(const Input::Statement &statement) {
  llvm::CallInst &call = *statement.call;
  builder.setInsertionPoint(
      functions.lookup(call.getFunction()).front().getTerminator());
  auto operands = llvm::map_to_vector(call.args(), [&](llvm::Value *operand) {
    return getOperand(operand, statement.loc);
  });
  SmallVector<Type, 1> results;
  if (!call.getType()->isVoidTy())
    results.push_back(types.translateType(call.getType()));
  auto *assembly = cast<llvm::InlineAsm>(call.getCalledOperand());
  ops.push_back(LLVM::InlineAsmOp::create(
      builder, statement.loc, results, operands, assembly->getAsmString(),
      assembly->getConstraintString(), /*has_side_effects=*/false,
      /*is_align_stack=*/false, LLVM::TailCallKind::None,
      /*asm_dialect=*/nullptr, /*operand_attrs=*/nullptr));
  CallEffects(call).applyTo(ops.back());
}

//===----------------------------------------------------------------------===//
// Copying back
//===----------------------------------------------------------------------===//

/// Visits `calls`, and then each call that may lead to one of them.
static void forEachCaller(ArrayRef<llvm::CallBase *> calls,
                          function_ref<void(llvm::CallBase &)> visit) {
  SetVector<llvm::CallBase *> reached(llvm::from_range, calls);
  DenseSet<llvm::Function *> seen;
  bool hasIndirectCalls = false;
  for (size_t index = 0; index < reached.size(); ++index) {
    visit(*reached[index]);
    llvm::Function *function = reached[index]->getFunction();
    if (!seen.insert(function).second)
      continue;
    for (llvm::Use &use : function->uses())
      if (auto *call = dyn_cast<llvm::CallBase>(use.getUser());
          call && call->isCallee(&use))
        reached.insert(call);
    if (!function->hasAddressTaken() || std::exchange(hasIndirectCalls, true))
      continue;
    for (llvm::Function &other : *function->getParent())
      for (llvm::Instruction &instruction : llvm::instructions(other))
        if (auto *call = dyn_cast<llvm::CallBase>(&instruction);
            call && !call->isInlineAsm() && !call->getCalledFunction())
          reached.insert(call);
  }
}

/// Drops what LLVM may have inferred from a statement that declared too little.
template <typename CallOrFunction>
static void dropClaims(CallOrFunction &holder) {
  using llvm::Attribute;
  for (Attribute::AttrKind claim :
       {Attribute::Memory, Attribute::NoSync, Attribute::Speculatable,
        Attribute::WillReturn})
    holder.removeFnAttr(claim);
  for (unsigned argument : llvm::seq<unsigned>(holder.arg_size()))
    for (Attribute::AttrKind claim :
         {Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly})
      holder.removeParamAttr(argument, claim);
}

static StringRef getMemory(LLVM::InlineAsmOp op) {
  auto memory =
      op->getAttrOfType<StringAttr>(PTXDialect::MemoryAttrHelper::getNameStr());
  return memory ? memory.getValue() : "";
}

static void copyBack(const Outline &outline, const Input &input) {
  SmallVector<llvm::CallBase *> convergent, stronger;
  SmallVector<StringRef> memories;
  for (auto [constOp, statement] :
       llvm::zip_equal(outline.getOps(), input.statements)) {
    LLVM::InlineAsmOp op = constOp;
    llvm::CallInst *call = statement.call;
    CallEffects before(*call);
    bool isStronger = op.getHasSideEffects() != before.hasSideEffects ||
                      getMemory(op) != before.memory;
    auto *assembly = cast<llvm::InlineAsm>(call->getCalledOperand());
    call->setCalledOperand(llvm::InlineAsm::get(
        assembly->getFunctionType(), assembly->getAsmString(),
        op.getConstraints(), assembly->hasSideEffects() || isStronger,
        assembly->isAlignStack(), assembly->getDialect(),
        assembly->canThrow()));
    if (isStronger) {
      stronger.push_back(call);
      memories.push_back(getMemory(op));
    }
    if (!before.isConvergent &&
        op->hasAttr(PTXDialect::ConvergentAttrHelper::getNameStr()))
      convergent.push_back(call);
  }

  forEachCaller(convergent, [](llvm::CallBase &call) {
    call.setConvergent();
    call.getFunction()->setConvergent();
  });
  forEachCaller(stronger, [](llvm::CallBase &call) {
    dropClaims(call);
    dropClaims(*call.getFunction());
  });
  for (auto [call, memory] : llvm::zip_equal(stronger, memories))
    if (!memory.empty())
      setMemoryEffects(*call, memory);
}

bool ptx::onlyChecksOrRepairsAsm(PassManager &passes) {
  return llvm::all_of(passes.getPasses(), [](Pass &pass) {
    return llvm::is_contained({"ptx-check-asm", "ptx-repair-asm"},
                              pass.getArgument());
  });
}

LogicalResult ptx::runOnLLVMIR(PassManager &passes,
                               llvm::MemoryBufferRef buffer, raw_ostream *os) {
  assert(onlyChecksOrRepairsAsm(passes) && "other passes need the whole IR");
  llvm::LLVMContext llvmContext;
  std::optional<Input> input =
      Input::read(buffer, llvmContext, passes.getContext());
  if (!input)
    return failure();
  Outline outline(*input, passes.getContext());
  if (failed(passes.run(outline.getModule())))
    return failure();
  copyBack(outline, *input);
  if (os)
    *os << *input->module;
  return success();
}
