//===- Module.cpp - Lowering a whole ptx.module ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"

#include "mlir/IR/Threading.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Support/LLVMVersion.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;

LLVM::Linkage lowering::getLLVMLinkage(std::optional<Linkage> linkage) {
  if (!linkage)
    return LLVM::Linkage::Internal;
  if (*linkage == Linkage::Weak)
    return LLVM::Linkage::Weak;
  return *linkage == Linkage::Common ? LLVM::Linkage::Common
                                     : LLVM::Linkage::External;
}

LLVM::LLVMPointerType lowering::getPointerType(MLIRContext *context,
                                               ISA::StateSpace space) {
  return LLVM::LLVMPointerType::get(context,
                                    getAddressSpace(space).value_or(0));
}

/// The module's platform, raised if its version is older than LLVM can write.
static FailureOr<ISA::Platform> choosePlatform(ptx::ModuleOp module,
                                               bool mayChangeTarget) {
  constexpr ISA::Version oldestVersion(3, 2);
  constexpr unsigned oldestTarget = 20;
  ISA::Platform platform = getPlatform(module);
  if (mayChangeTarget)
    module.walk([&](TargetOp later) {
      const ISA::Target *target = ISA::Target::lookup(later.getTarget());
      if (platform.target && target->getIndex() > platform.target->getIndex())
        platform.target = target;
    });
  if (!platform.version || !platform.target)
    return refuse(module) << "its version or target is not known";
  if (platform.addressSize == 32)
    return refuse(module) << "only 64-bit addresses can be lowered";
  if (platform.target->number < oldestTarget)
    return refuse(module) << "LLVM generates no code for "
                          << platform.target->name
                          << "; its oldest target is sm_" << oldestTarget;
  if (*platform.version >= oldestVersion &&
      platform.target->name == module.getTarget())
    return platform;

  platform.version = std::max(*platform.version, oldestVersion);
  for (const ModuleNeeds &needs : ModuleNeeds::collect(module))
    for (const ModuleNeeds::Need &need : needs.getNeeds())
      if (!need.support.contains(*platform.version, *platform.target) &&
          !isThreadVariable(need.op))
        return refuse(need.op)
               << "LLVM would write PTX " << platform.version->str() << " for "
               << platform.target->name << ", which does not have it";
  return platform;
}

static bool isReserved(StringRef name) {
  StringRef stem = name.rtrim("0123456789");
  return name.starts_with("%") || name.starts_with("$L_") ||
         name.starts_with("__nvvm_reflect") ||
         (stem != name && llvm::is_contained({"__local_depot", "func_retval",
                                              "param", "prototype_", "retval"},
                                             stem));
}

/// Renames the symbols that LLVM cannot print, or that its own names in a
/// function would hide.
static LogicalResult avoidReservedNames(ModuleState &state) {
  for (auto symbol : state.module.getOps<SymbolOpInterface>()) {
    StringRef name = symbol.getName();
    auto [owner, number] = name.rsplit("_param_");
    if (!isReserved(name) &&
        (number.empty() || !state.symbols.lookup<FunctionOpInterface>(owner)))
      continue;
    if (isa<KernelOp>(*symbol) || symbol->getAttr("linkage"))
      return refuse(symbol) << "LLVM reserves the name '" << name << "'";
    std::string fresh = ("_" + name.ltrim('%') + "_").str();
    while (state.symbols.lookup(fresh))
      fresh += '_';
    if (failed(state.symbols.rename(symbol, fresh)))
      return failure();
  }
  return success();
}

static void lowerAlias(ModuleState &state, FuncOp declaration,
                       StringAttr aliasee) {
  OpBuilder builder = state.builder;
  Location loc = declaration.getLoc();
  auto alias = LLVM::AliasOp::create(
      builder, loc, getFunctionType(*Signature::of(declaration)),
      declaration.getLinkage() ? LLVM::Linkage::External
                               : LLVM::Linkage::Internal,
      declaration.getSymName());
  builder.createBlock(&alias.getInitializerRegion());
  LLVM::ReturnOp::create(
      builder, loc,
      LLVM::AddressOfOp::create(builder, loc, getPointerType(loc.getContext()),
                                aliasee.getValue())
          .getResult());
}

static void keepSymbols(ModuleState &state) {
  if (state.kept.empty())
    return;
  OpBuilder builder = state.builder;
  Location loc = state.module.getLoc();
  Type pointer = getPointerType(loc.getContext());
  auto type = LLVM::LLVMArrayType::get(pointer, state.kept.size());
  auto list = LLVM::GlobalOp::create(builder, loc, type, /*isConstant=*/false,
                                     LLVM::Linkage::Appending,
                                     "llvm.compiler.used", Attribute());
  list.setSection("llvm.metadata");
  builder.createBlock(&list.getInitializerRegion());
  Value all = LLVM::PoisonOp::create(builder, loc, type);
  for (auto [index, symbol] : llvm::enumerate(state.kept)) {
    auto global = dyn_cast<LLVM::GlobalOp>(symbol);
    Value address = global ? LLVM::AddressOfOp::create(builder, loc, global)
                           : LLVM::AddressOfOp::create(
                                 builder, loc, cast<LLVM::LLVMFuncOp>(symbol));
    if (address.getType() != pointer)
      address = LLVM::AddrSpaceCastOp::create(builder, loc, pointer, address);
    all = LLVM::InsertValueOp::create(builder, loc, all, address,
                                      static_cast<int64_t>(index));
  }
  LLVM::ReturnOp::create(builder, loc, all);
}

/// Takes in all of module scope that is no symbol.
static LogicalResult readDirectives(ModuleState &state) {
  bool hasWarned = false;
  for (Operation &op : state.module.getOps()) {
    if (auto alias = dyn_cast<AliasOp>(op)) {
      state.aliasees[alias.getAliasAttr().getAttr()] =
          alias.getAliaseeAttr().getAttr();
    } else if (auto pragma = dyn_cast<PragmaOp>(op)) {
      for (StringRef text : pragma.getStrings().getAsValueRange<StringAttr>()) {
        state.forbidsUnrolling |= text == noUnrollPragma;
        state.assembly.push_back(
            state.builder.getStringAttr(".pragma \"" + text + "\";"));
      }
    } else if (isa<SectionOp, DwarfOp, IntermediateSourceOp>(op)) {
      if (!std::exchange(hasWarned, true))
        emitWarning(
            op.getLoc(),
            "lowering drops debug sections; only line information is kept");
    } else if (!isa<FuncOp, KernelOp, GlobalOp, ForwardFuncOp, ForwardGlobalOp,
                    FileOp>(op)) {
      return refuse(&op) << "it has no meaning at module scope";
    }
  }
  return success();
}

static LogicalResult lowerContents(ptx::ModuleOp module,
                                   mlir::ModuleOp lowered) {
  ModuleState state(module);
  state.builder.setInsertionPointToEnd(lowered.getBody());
  hoistVariables(state);
  if (failed(avoidReservedNames(state)) || failed(readDirectives(state)) ||
      failed(localizeThreadVariables(state)) || failed(lowerGlobals(state)))
    return failure();
  findExposedFunctions(state);

  bool isLowered = true;
  SmallVector<LLVM::LLVMFuncOp> functions;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (StringAttr aliasee = state.aliasees.lookup(function.getNameAttr())) {
      auto declaration = cast<FuncOp>(*function);
      if (declaration.getLinkage() == Linkage::Weak)
        return refuse(declaration) << "LLVM cannot write a '.weak' alias";
      isLowered &= succeeded(keepPrototype(state, declaration, nullptr));
      lowerAlias(state, declaration, aliasee);
      continue;
    }
    FailureOr<LLVM::LLVMFuncOp> created = lowerFunction(state, function);
    if (succeeded(created))
      functions.push_back(*created);
    else
      isLowered = false;
  }
  if (failed(lowerBodies(state, functions)) || !isLowered ||
      failed(passThreadVariables(state, functions)))
    return failure();
  lowerPositions(module, functions);
  keepSymbols(state);
  if (!state.assembly.empty()) {
    lowered->setAttr(compat::moduleAsmAttrName,
                     state.builder.getArrayAttr(state.assembly));
    if (!compat::translatesModuleAsm)
      lowered->setAttr(compat::moduleAsmMarkName, state.builder.getUnitAttr());
  }
  return success();
}

LogicalResult ptx::lowerModule(ptx::ModuleOp module) {
  // Most modules hold none of these, and are spared three more walks.
  bool isPlain = findOps(module, [&](Operation *op) {
                   return op->getDialect() != module->getDialect() ||
                          isa<TargetOp>(op) || op->hasTrait<Composite>();
                 }).empty();
  FailureOr<ISA::Platform> platform = choosePlatform(module, !isPlain);
  if (failed(platform) ||
      (!isPlain && (failed(expandCompositeOps(module)) ||
                    failed(flattenRegions(module)))) ||
      failed(convertToSSA(module)))
    return failure();
  parallelForEach(module.getContext(),
                  llvm::to_vector(module.getOps<FunctionOpInterface>()),
                  useLLVMTypes);

  OpBuilder builder(module);
  auto lowered = dyn_cast<mlir::ModuleOp>(module->getParentOp());
  if (!lowered || !llvm::hasSingleElement(lowered.getOps()))
    lowered = mlir::ModuleOp::create(builder, module.getLoc());
  setPlatform(lowered, *platform->version, *platform->target);
  lowered->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                   builder.getStringAttr("nvptx64-nvidia-cuda"));
  if (platform->independentTextures)
    lowered->setAttr(PTXDialect::TexmodeIndependentAttrHelper::getNameStr(),
                     builder.getUnitAttr());
  if (failed(lowerContents(module, lowered)))
    return failure();
  module.erase();
  return success();
}
