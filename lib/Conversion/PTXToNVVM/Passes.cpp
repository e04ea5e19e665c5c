//===- Passes.cpp - Passes of the lowering to NVVM ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"

#include "HostCode.h"
#include "InlineAsm.h"
#include "Instructions.h"
#include "MemRefs.h"
#include "Module/Module.h"
#include "Parts.h"
#include "Platform/PlatformChoice.h"
#include "Steps.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Threading.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "ptx/Dialect/PTX/Transforms/InFlight.h"
#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Support/LLVMVersion.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_CONVERTPTXTONVVM
#include "ptx/Conversion/PTXToNVVM/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;

/// Records each module's version and target, which assembly will not show.
static LogicalResult recordPlatforms(mlir::ModuleOp root) {
  // All choose before any records, or an inner module would inherit the choice.
  SmallVector<lowering::PlatformChoice, 0> choices;
  for (const ModuleNeeds &needs : ModuleNeeds::collect(root))
    if (!isa<ptx::ModuleOp>(needs.getModule()) &&
        !llvm::all_of(needs.getOps(), isInHostCode))
      choices.emplace_back(needs.getModule()).add(needs);
  return success(llvm::all_of(
      choices, [](const auto &choice) { return succeeded(choice.record()); }));
}

/// A copy of 32 bits that LLVM cannot remove, move, or merge with another.
static Value createOpaqueCopy(OpBuilder &builder, Location loc, Value value) {
  Type bits = builder.getI32Type();
  InlineAsmBuilder assembly(builder, loc);
  std::string result = assembly.addResult(bits);
  std::string source = assembly.addInput(createMove(builder, loc, value, bits));
  AsmEffects effects;
  effects.isVolatile = effects.isConvergent = true;
  Value copy =
      assembly.create("mov.b32 " + result + ", " + source + ";", effects)[0];
  return createMove(builder, loc, copy, value.getType());
}

static void createBranch(OpBuilder &builder, Operation *predecessor,
                         Block *target, ValueRange values) {
  if (isa<cf::ControlFlowDialect>(predecessor->getDialect()))
    cf::BranchOp::create(builder, predecessor->getLoc(), target, values);
  else
    LLVM::BrOp::create(builder, predecessor->getLoc(), values, target);
}

/// Leaves only ops that have patterns, in modules that state their platform.
static LogicalResult lowerModules(mlir::ModuleOp root) {
  // The conversion driver skips unreachable blocks, whose ops would remain.
  IRRewriter rewriter(root.getContext());
  root.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<FunctionOpInterface>(op))
      (void)eraseUnreachableBlocks(rewriter, op->getRegions());
    return isa<FunctionOpInterface, ptx::ModuleOp>(op) ? WalkResult::skip()
                                                       : WalkResult::advance();
  });
  auto lowerAddresses = [](Operation *part) {
    return failure(failed(lowerMemRefAddresses(part)) ||
                   failed(convertPassedAddresses(part)));
  };
  if (failed(checkLowerable(root)) ||
      failed(failableParallelForEach(
          root.getContext(), lowering::splitWork(root), lowerAddresses)))
    return failure();
  if (!llvm::all_of(root.getOps(), llvm::IsaPred<ptx::ModuleOp>) &&
      failed(recordPlatforms(root)))
    return failure();

  SmallVector<ptx::ModuleOp> modules;
  root.walk<WalkOrder::PreOrder>([&](ptx::ModuleOp module) {
    modules.push_back(module);
    return WalkResult::skip();
  });
  for (ptx::ModuleOp module : modules)
    if (failed(lowerModule(module)))
      return failure();
  auto isStart = [](Operation *op) {
    return isa_and_nonnull<PTXDialect>(op->getDialect()) &&
           mayHaveEffect(dyn_cast<InstructionOpInterface>(op),
                         ISA::Effects::AsyncResult);
  };
  auto starts = lowering::findOps(root, isStart);
  if (starts.empty())
    return success();
  AsyncAnalysis analysis(root);
  if (failed(checkBypasses(analysis)))
    return failure();
  DenseSet<Operation *> isolated;
  for (Operation *start : starts) {
    auto function = start->getParentOfType<FunctionOpInterface>();
    if (!function || !isolated.insert(function).second)
      continue;
    Region &body = function.getFunctionBody();
    pinValuesInFlight(body, analysis, createOpaqueCopy);
    isolateValuesInFlight(body, analysis, createOpaqueCopy, createBranch);
  }
  return success();
}

LogicalResult lowering::convertPTXOps(mlir::ModuleOp root) {
  MLIRContext *context = root.getContext();
  LLVMTypeConverter converter(context);
  LLVMConversionTarget target(*context);
  RewritePatternSet patterns(context);
  configurePTXToNVVMConversion(target, context);
  populatePTXToNVVMConversionPatterns(converter, patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  // Optimizing is left to the passes before and after this one.
  ConversionConfig config;
  compat::disableFolding(config);
  auto convert = [&](Operation *op) {
    FailureOr<SmallVector<Operation *>> left = lowerWithoutDriver(op);
    if (failed(left) || left->empty())
      return success(succeeded(left));
    return applyPartialConversion(*left, target, frozen, config);
  };
  if (failed(lowerModules(root)))
    return failure();
  return failableParallelForEach(context, splitWork(root), convert);
}

namespace {
struct ConvertPass : ptx::impl::ConvertPTXToNVVMBase<ConvertPass> {
  void runOnOperation() override {
    if (failed(lowering::convertPTXOps(getOperation())))
      signalPassFailure();
  }
};

struct PTXToLLVMInterface : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void loadDependentDialects(MLIRContext *context) const final {
    context->loadDialect<LLVM::LLVMDialect, NVVM::NVVMDialect>();
  }
  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &target, LLVMTypeConverter &converter,
      RewritePatternSet &patterns) const final {
#if !PTX_HAS_FOREIGN_POINTERS
    converter.addConversion([](AddressType type) {
      return IntegerType::get(type.getContext(), getBitWidth(type));
    });
#endif
    configurePTXToNVVMConversion(target, patterns.getContext());
    populatePTXToNVVMConversionPatterns(converter, patterns);
  }
};
} // namespace

void ptx::configurePTXToNVVMConversion(ConversionTarget &target,
                                       MLIRContext *context) {
  target.addIllegalDialect<PTXDialect>();
  // Some of NVVM's other ops have patterns of their own.
  for (RegisteredOperationName name : context->getRegisteredOperations())
    if (name.getStringRef().starts_with("nvvm.read.ptx.sreg."))
      target.addLegalOp(name);
}

void ptx::registerConvertPTXToLLVMInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, PTXDialect *dialect) {
    dialect->addInterfaces<PTXToLLVMInterface>();
  });
  registerConvergenceExtensions(registry);
}
