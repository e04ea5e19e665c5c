//===- Functions.cpp - Lowering functions and kernels ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/Threading.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/StringSwitch.h"

#include <atomic>
#include <numeric>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::StateSpace;
using NVVM::NVVMDialect;

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

bool lowering::isAggregate(Type type) {
  auto variable = dyn_cast<VariableType>(type);
  return variable &&
         (variable.isArray() || variable.getLanes() > 1 ||
          variable.getEffectiveAlignment() != variable.getElementSize());
}

/// LLVM would align the other types of values as it likes.
Type lowering::getPassedType(Type type) {
  MLIRContext *context = type.getContext();
  if (!isAggregate(type)) {
    ISA::DataType dataType = getValueInfo(type).type;
    if (isa<LLVM::LLVMPointerType>(type))
      return type;
    return dataType == ISA::DataType::F32 || dataType == ISA::DataType::F64
               ? getValueType(context, dataType)
               : IntegerType::get(context, getBitWidth(type));
  }
  // The elements give the array its alignment.
  auto variable = cast<VariableType>(type);
  uint64_t piece =
      std::gcd(variable.getSize(),
               std::min<uint64_t>(variable.getEffectiveAlignment(), 128));
  Type element = piece <= 8 ? Type(IntegerType::get(context, 8 * piece))
                            : VectorType::get(static_cast<int64_t>(piece / 8),
                                              IntegerType::get(context, 64));
  return LLVM::LLVMArrayType::get(element, variable.getSize() / piece);
}

static std::optional<StateSpace> getPointee(const Parameter &parameter) {
  if (!parameter.pointer || !parameter.pointer.getIsPointer() ||
      getBitWidth(parameter.type) != 64 || isAggregate(parameter.type))
    return std::nullopt;
  return ISA::getStateSpace(parameter.pointer.getPointee())
      .value_or(StateSpace::Generic);
}

LLVM::LLVMFunctionType lowering::getFunctionType(const Signature &signature) {
  MLIRContext *context = signature.name.getContext();
  SmallVector<Type> inputs, results;
  for (const Parameter &parameter : signature.parameters) {
    Type type = getPassedType(parameter.type);
    if (std::optional<StateSpace> space = getPointee(parameter))
      type = getPointerType(context, *space);
    else if (signature.isKernel && isAggregate(parameter.type))
      type = getPointerType(context);
    else if (!signature.isKernel && (type.isInteger(8) || type.isInteger(16)))
      // LLVM widens an integer to 32 bits, but leaves a vector its size.
      type = VectorType::get(1, type);
    (parameter.isResult ? results : inputs).push_back(type);
  }
  return LLVM::LLVMFunctionType::get(
      results.empty() ? LLVM::LLVMVoidType::get(context)
      : results.size() == 1
          ? results.front()
          : LLVM::LLVMStructType::getLiteral(context, results),
      inputs);
}

LogicalResult lowering::checkSignature(Operation *user,
                                       const Signature &signature) {
  if (signature.unified)
    return refuse(user) << "LLVM cannot write '.unified' on a function";
  for (StringRef name : {"abi_preserve", "abi_preserve_control"})
    if (signature.hasDirective(name))
      return refuse(user) << "LLVM cannot write '." << name << "'";
  for (const Parameter &parameter : signature.parameters) {
    auto variable = dyn_cast<VariableType>(parameter.type);
    if (variable && variable.isUnsized())
      return refuse(user)
             << "LLVM has no parameter that is an array without size";
    if (ISA::getKind(getValueInfo(parameter.type).type) ==
        ISA::TypeKind::Handle)
      return refuse(user) << "LLVM has no parameter that is a texture, sampler "
                             "or surface; pass a 64-bit handle";
  }
  return success();
}

ArrayAttr lowering::getArgumentAlignments(const Signature &signature) {
  // The most that `alignstack` can say.
  constexpr uint64_t maxAlignment = 256;
  Builder builder(signature.name.getContext());
  SmallVector<Attribute> all;
  for (const Parameter &parameter : signature.getInputs()) {
    NamedAttrList attrs;
    if (isAggregate(parameter.type))
      if (uint64_t alignment =
              cast<VariableType>(parameter.type).getEffectiveAlignment();
          alignment <= maxAlignment)
        attrs.set(LLVM::LLVMDialect::getStackAlignmentAttrName(),
                  builder.getI64IntegerAttr(alignment));
    all.push_back(attrs.getDictionary(builder.getContext()));
  }
  return llvm::any_of(signature.getInputs(),
                      [](const Parameter &parameter) {
                        return isAggregate(parameter.type);
                      })
             ? builder.getArrayAttr(all)
             : nullptr;
}

static void describeKernelParameters(LLVM::LLVMFuncOp function,
                                     const Signature &signature) {
  constexpr uint64_t defaultPointeeAlignment = 4;
  Builder builder(function);
  for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    uint64_t alignment = 0;
    if (getPointee(parameter))
      alignment = parameter.pointer.getAlignment()
                      ? parameter.pointer.getAlignment()
                      : defaultPointeeAlignment;
    if (isAggregate(parameter.type)) {
      auto variable = cast<VariableType>(parameter.type);
      alignment = variable.getEffectiveAlignment();
      function.setArgAttr(index, LLVM::LLVMDialect::getByValAttrName(),
                          TypeAttr::get(LLVM::LLVMArrayType::get(
                              builder.getI8Type(), variable.getSize())));
    }
    if (alignment)
      function.setArgAttr(index, LLVM::LLVMDialect::getAlignAttrName(),
                          builder.getI64IntegerAttr(alignment));
  }
}

//===----------------------------------------------------------------------===//
// Directives
//===----------------------------------------------------------------------===//

static LogicalResult lowerDirective(Operation *op, LLVM::LLVMFuncOp function,
                                    DirectiveAttr directive) {
  Builder builder(function);
  StringRef name = directive.getName();
  SmallVector<int32_t> numbers;
  for (Attribute argument : directive.getArguments())
    if (auto number = dyn_cast<IntegerAttr>(argument))
      numbers.push_back(number.getInt());

  StringRef list =
      llvm::StringSwitch<StringRef>(name)
          .Case("maxntid", NVVMDialect::getMaxntidAttrName())
          .Case("reqntid", NVVMDialect::getReqntidAttrName())
          .Case("reqnctapercluster", NVVMDialect::getClusterDimAttrName())
          .Default("");
  StringRef number =
      llvm::StringSwitch<StringRef>(name)
          .Case("maxnreg", NVVMDialect::getMaxnregAttrName())
          .Case("minnctapersm", NVVMDialect::getMinctasmAttrName())
          .Case("maxnctapersm", NVVMDialect::getMinctasmAttrName())
          .Case("maxclusterrank", NVVMDialect::getClusterMaxBlocksAttrName())
          .Default("");
  if (!list.empty()) {
    if (llvm::any_of(numbers, [](int32_t size) { return size < 0; }))
      return refuse(op) << "LLVM takes only sizes below 2^31 in '." << name
                        << "'";
    function->setAttr(list, builder.getDenseI32ArrayAttr(numbers));
  } else if (!number.empty()) {
    function->setAttr(number, builder.getI32IntegerAttr(numbers.front()));
  } else if (name == "explicitcluster") {
    // LLVM writes `.explicitcluster` with any cluster size, and alone for the
    // size 0. It would also derive the ranges of special registers from that 0,
    // so such a kernel reads them in assembly.
    if (!function->hasAttr(NVVMDialect::getClusterDimAttrName()))
      function->setAttr(NVVMDialect::getClusterDimAttrName(),
                        builder.getDenseI32ArrayAttr({0}));
  } else if (name == "blocksareclusters" && compat::hasBlocksAreClusters) {
    function->setAttr(compat::blocksAreClustersAttrName, builder.getUnitAttr());
  } else if (name == "noreturn") {
    function.setPassthroughAttr(builder.getStrArrayAttr({"noreturn"}));
  } else if (name != "pragma" && name != "language") {
    return refuse(op) << "LLVM cannot write '." << name << "'";
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Bodies
//===----------------------------------------------------------------------===//

/// The memory of each thread variable that a function uses.
using ThreadMemory = SmallVector<std::pair<StringAttr, LLVM::AllocaOp>, 0>;

static LogicalResult lowerBody(const ModuleState &state,
                               LLVM::LLVMFuncOp function,
                               ThreadMemory &threadMemory) {
  Signature signature =
      *Signature::of(state.symbols.lookup(function.getSymNameAttr()));
  // The translation to LLVM IR needs definitions before their uses.
  IRRewriter rewriter(function.getContext());
  (void)eraseUnreachableBlocks(rewriter, function.getBody());

  Frame frame(function, signature);
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (auto symbol = dyn_cast<SymbolOp>(op);
        symbol && state.textual.contains(symbol.getSymbolAttr().getAttr()))
      op->setAttr(PTXDialect::NameAttrHelper::getNameStr(),
                  symbol.getSymbolAttr().getAttr());
    if (isa<BranchTargetsOp, DeclaredHereOp, ForwardFuncOp, LabelOp,
            LocIntermediateOp, ScopeBeginOp, ScopeEndOp, TargetOp>(op))
      op->erase();
    else if (auto instruction = dyn_cast<InstructionOpInterface>(op);
             instruction && !isa<CallOp>(op))
      return frame.lowerOperands(instruction);
    return WalkResult::advance();
  });
  if (result.wasInterrupted() ||
      failed(lowerControlFlow(state, function, frame)))
    return failure();
  for (auto [name, variable] : state.threadVariables.lookup(signature.name))
    threadMemory.emplace_back(
        name, frame.getMemory(variable).getDefiningOp<LLVM::AllocaOp>());
  frame.eraseVariables();

  bool forbidsUnrolling = state.forbidsUnrolling;
  rewriter.setInsertionPointToStart(&function.front());
  for (DirectiveAttr directive : signature.directives) {
    if (directive.getName() != "pragma")
      continue;
    PragmaOp::create(rewriter, function.getLoc(), directive.getArguments());
    forbidsUnrolling |= llvm::is_contained(
        directive.getArguments(), rewriter.getStringAttr(noUnrollPragma));
  }
  lowerPragmas(function, forbidsUnrolling);
  return checkLowerable(function);
}

LogicalResult lowering::lowerBodies(ModuleState &state,
                                    ArrayRef<LLVM::LLVMFuncOp> functions) {
  std::vector<ThreadMemory> memories(functions.size());
  // A failure stops nothing, so that each function gets its errors.
  std::atomic<bool> isLowered = true;
  parallelFor(state.module.getContext(), 0, functions.size(),
              [&](size_t index) {
                LLVM::LLVMFuncOp function = functions[index];
                if (!function.isExternal() &&
                    failed(lowerBody(state, function, memories[index])))
                  isLowered = false;
              });
  for (const ThreadMemory &memory : memories)
    for (auto [name, allocation] : memory)
      state.threadMemory[name].push_back(allocation);
  return success(isLowered);
}

FailureOr<LLVM::LLVMFuncOp> lowering::lowerFunction(ModuleState &state,
                                                    FunctionOpInterface old) {
  Signature signature = *Signature::of(old);
  if (failed(checkSignature(old, signature)))
    return failure();
  auto device = dyn_cast<FuncOp>(*old);
  std::optional<Linkage> linkage =
      device ? getEffectiveLinkage(device) : signature.linkage;
  auto function = LLVM::LLVMFuncOp::create(
      state.builder, old.getLoc(), signature.name, getFunctionType(signature),
      old.isExternal() ? LLVM::Linkage::External : getLLVMLinkage(linkage));
  // Inlining is left to ptxas, as it is for the original PTX. Any function may
  // hold a barrier, so each is convergent.
  function.setNoInline(!signature.isKernel);
  function.setConvergent(true);
  function.setNoUnwind(true);
  function.setArgAttrsAttr(getArgumentAlignments(signature));
  if (signature.isKernel) {
    function->setAttr(NVVMDialect::getKernelFuncAttrName(),
                      state.builder.getUnitAttr());
    describeKernelParameters(function, signature);
    if (function.getLinkage() == LLVM::Linkage::Internal)
      state.kept.push_back(function);
  }
  for (DirectiveAttr directive : signature.directives)
    if (failed(lowerDirective(old, function, directive)))
      return failure();
  if (device && failed(keepPrototype(state, device, function)))
    return failure();
  function.getBody().takeBody(old.getFunctionBody());
  return function;
}
