//===- Refusals.cpp - Stopping passes that are out of place ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some of upstream's passes crash or leave wrong IR when they are nested on the
// wrong op, or meet code that they were not made for. A check before each turns
// that into an error, while the module is still whole.
//
//===----------------------------------------------------------------------===//

#include "AffineHazards.h"
#include "Workarounds.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/MemRefs.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Support/LLVMVersion.h"

using namespace mlir;
using namespace mlir::ptx;

static bool hasType(Operation *op, function_ref<bool(Type)> matches) {
  return llvm::any_of(op->getOperandTypes(), matches) ||
         llvm::any_of(op->getResultTypes(), matches);
}

static bool isForNVIDIA(Operation *op) {
  if (isa<FunctionOpInterface>(op) && findPlatformOwner(op))
    return isInDeviceCode(op);
  return isa_and_nonnull<PTXDialect, NVVM::NVVMDialect, nvgpu::NVGPUDialect>(
             op->getDialect()) ||
         hasType(op,
                 [](Type type) { return isa<PTXDialect>(type.getDialect()); });
}

static bool isFloatMathOnDevice(Operation *op) {
  auto isFloat = [](Type type) {
    return isa<FloatType>(getElementTypeOrSelf(type));
  };
  return isa_and_nonnull<arith::ArithDialect, math::MathDialect>(
             op->getDialect()) &&
         !isa<arith::ConstantOp>(op) && hasType(op, isFloat) &&
         isInDeviceCode(op);
}

static bool passesMemRefWithDescriptor(Operation *op) {
  return isa<func::CallOp>(op) && hasType(op, [](Type type) {
           auto memref = dyn_cast<BaseMemRefType>(type);
           return memref && !LLVMTypeConverter::canConvertToBarePtr(memref);
         });
}

static bool hasUnconvertibleAddress(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  return !PTX_HAS_FOREIGN_POINTERS && function &&
         llvm::any_of(llvm::concat<const Type>(function.getArgumentTypes(),
                                               function.getResultTypes()),
                      llvm::IsaPred<AddressType>);
}

static bool branchesTwiceBeforeLowering(Operation *op) {
  SmallPtrSet<Block *, 4> seen;
  return !isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect()) &&
         llvm::any_of(op->getSuccessors(), [&](Block *successor) {
           return successor->getNumArguments() > 0 &&
                  !seen.insert(successor).second;
         });
}

/// Lifting stops at such a branch, when it has already taken the function
/// apart.
static bool isUnliftableBranch(Operation *op) {
  return op->getNumSuccessors() > 1 &&
         !isa<cf::CondBranchOp, cf::SwitchOp>(op) &&
         op->getParentOfType<func::FuncOp>();
}

static bool needsBlocksInSingleBlock(Operation *op) {
  auto isSCF = [](Operation *op) {
    return isa_and_nonnull<scf::SCFDialect>(op->getDialect());
  };
  Operation *parent = op->getParentOp();
  return isSCF(op) && op->getNumRegions() > 0 && parent && !isSCF(parent) &&
         parent->hasTrait<OpTrait::SingleBlock>();
}

/// Deallocation frees a buffer at the end of the last block that has a memref
/// of it, and does not see an address that lasts longer.
static bool isAddressLeavingBlock(Operation *op) {
  auto address = dyn_cast<AddressOp>(op);
  return address && address.getMemRef() &&
         llvm::any_of(op->getUsers(), [&](Operation *user) {
           return !isa<InstructionOpInterface>(user) ||
                  user->hasTrait<OpTrait::IsTerminator>() ||
                  !op->getBlock()->findAncestorOpInBlock(*user);
         });
}

/// Deallocation makes such an op anew, and then reads the old one's results.
static bool isRegionResultLeavingBlock(Operation *op) {
  return isa<RegionBranchOpInterface>(op) &&
         llvm::any_of(op->getUsers(), [&](Operation *user) {
           return !op->getBlock()->findAncestorOpInBlock(*user);
         });
}

/// The stack is local memory, the heap is global, and `free` takes a generic
/// pointer. Upstream's conversions know none of that.
static bool isBufferInOtherSpace(Operation *op) {
  if (!isa<memref::AllocaOp, memref::AllocOp, memref::DeallocOp>(op) ||
      !isInDeviceCode(op))
    return false;
  using ISA::StateSpace;
  StateSpace own = isa<memref::AllocaOp>(op)  ? StateSpace::Local
                   : isa<memref::AllocOp>(op) ? StateSpace::Global
                                              : StateSpace::Generic;
  return hasType(op, [&](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    std::optional<StateSpace> space =
        memref ? getStateSpace(memref) : std::nullopt;
    return space && space != StateSpace::Generic && space != own;
  });
}

template <typename Op>
static bool hasAttributionInOtherSpace(Operation *op) {
  auto areIn = [](ArrayRef<BlockArgument> buffers, ISA::StateSpace space) {
    return llvm::all_of(buffers, [&](Value buffer) {
      return getStateSpace(cast<MemRefType>(buffer.getType())) == space;
    });
  };
  auto owner = dyn_cast<Op>(op);
  return owner &&
         !(areIn(owner.getWorkgroupAttributions(), ISA::StateSpace::Shared) &&
           areIn(owner.getPrivateAttributions(), ISA::StateSpace::Generic));
}

static bool givesBuffer(Operation *op) {
  return isa<memref::AllocOp, memref::ReallocOp, CallOpInterface>(op) &&
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

// Each of these looks at the op that a pass is about to run on, and gives the
// op that the pass must be refused for if there is one.

template <typename Op>
static Operation *findAsRoot(Operation *root) {
  return isa<Op>(root) ? root : nullptr;
}

template <bool matches(Operation *)>
static Operation *findFirst(Operation *root) {
  Operation *found = nullptr;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    found = matches(op) ? op : nullptr;
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

static Operation *findAddressOutlivingBuffer(Operation *root) {
  return findFirst<givesBuffer>(root) ? findFirst<isAddressLeavingBlock>(root)
                                      : nullptr;
}

// Each of these reads a pass with its options, as `printPasses` spells them.

static bool convertsDialect(StringRef pass, StringRef dialect) {
  StringRef filter = pass.split("filter-dialects={").second;
  return filter.empty() || filter.contains(dialect);
}

static bool convertsFunctions(StringRef pass) {
  return convertsDialect(pass, "func");
}

static bool convertsMemRefs(StringRef pass) {
  return convertsDialect(pass, "memref");
}

static bool convertsKernels(StringRef pass) {
  return pass.contains("dynamic=true");
}

static bool usesBarePointers(StringRef pass) {
  return pass.contains("use-bare-ptr-memref-call-conv=true") ||
         pass.contains("use-bare-pointers-for-host=true");
}

namespace {
struct Refusal {
  ArrayRef<StringLiteral> passes;
  Operation *(*findRefusedOp)(Operation *root);
  StringLiteral reason;
  bool (*appliesTo)(StringRef pass) = [](StringRef) { return true; };
};
} // namespace

static constexpr StringLiteral functionConversions[] = {
    "convert-func-to-spirv", "convert-scf-to-spirv", "convert-tensor-to-spirv",
    "convert-to-emitc", "convert-to-llvm"};

static constexpr StringLiteral otherTargetPasses[] = {
    "convert-arith-to-emitc",
    "convert-arith-to-spirv",
    "convert-cf-to-spirv",
    "convert-complex-to-spirv",
    "convert-func-to-emitc",
    "convert-func-to-spirv",
    "convert-gpu-to-llvm-spv",
    "convert-index-to-spirv",
    "convert-math-to-emitc",
    "convert-math-to-spirv",
    "convert-memref-to-emitc",
    "convert-memref-to-spirv",
    "convert-scf-to-emitc",
    "convert-scf-to-spirv",
    "convert-tensor-to-spirv",
    "convert-to-emitc",
    "convert-ub-to-spirv",
    "convert-vector-to-spirv",
    "gpu-lower-to-xevm-pipeline",
    "lower-host-to-llvm",
    "map-memref-spirv-storage-class",
    "xegpu-propagate-layout",
    "xegpu-subgroup-distribute"};

static constexpr StringLiteral hostLibraryPasses[] = {
    "convert-arith-to-apfloat", "convert-math-to-apfloat"};

static constexpr StringLiteral callConversions[] = {"convert-func-to-llvm",
                                                    "gpu-to-llvm"};

static constexpr StringLiteral signatureConversions[] = {
    "convert-func-to-llvm"};

static constexpr StringLiteral deallocations[] = {
    "buffer-deallocation-pipeline", "ownership-based-buffer-deallocation"};

static constexpr StringLiteral exportPasses[] = {"llvm-legalize-for-export"};

static constexpr StringLiteral liftingPasses[] = {"lift-cf-to-scf"};

static constexpr StringLiteral memRefConversions[] = {
    "convert-gpu-to-nvvm", "convert-to-llvm", "finalize-memref-to-llvm",
    "gpu-lower-to-nvvm-pipeline", "gpu-to-llvm"};

static constexpr StringLiteral kernelConversions[] = {
    "convert-gpu-to-nvvm", "gpu-lower-to-nvvm-pipeline"};

static constexpr StringLiteral outliningPipelines[] = {
    "gpu-lower-to-nvvm-pipeline"};

static constexpr StringLiteral regionConversions[] = {"convert-scf-to-cf"};

static constexpr StringLiteral scriptPasses[] = {"transform-interpreter"};

static constexpr StringLiteral replacesRoot =
    "replaces functions, so it must run on the module around this one";

static constexpr StringLiteral needsNamedSpace =
    "cannot lower an attribution in this memory space; use "
    "'#gpu.address_space'";

static constexpr Refusal refusals[] = {
    {functionConversions, findAsRoot<func::FuncOp>, replacesRoot,
     convertsFunctions},
    {functionConversions, findAsRoot<gpu::GPUFuncOp>, replacesRoot,
     convertsKernels},
    {otherTargetPasses, findFirst<isForNVIDIA>,
     "is for another target, and cannot handle this code for NVIDIA's GPUs"},
    {hostLibraryPasses, findFirst<isFloatMathOnDevice>,
     "calls a library of the host, which this device code cannot reach"},
    {callConversions, findFirst<passesMemRefWithDescriptor>,
     "cannot pass this call's memrefs as bare pointers: their sizes and "
     "strides must be static",
     usesBarePointers},
    {signatureConversions, findFirst<hasUnconvertibleAddress>,
     "cannot convert a function that passes an address with MLIR 21; run "
     "'--convert-ptx-to-nvvm' first"},
    {exportPasses, findFirst<branchesTwiceBeforeLowering>,
     "would send this branch through an 'llvm.br'; lower it first"},
    {liftingPasses, findFirst<isUnliftableBranch>,
     "can lift only the branches of 'cf'"},
    {liftingPasses, findSymbolLostByLifting,
     "would move an index of this op into a region, where it is no affine "
     "symbol; run '--lower-affine' first"},
    {memRefConversions, findFirst<isBufferInOtherSpace>,
     "cannot allocate or free a buffer in this memory space; leave the space "
     "out, or use a global or a 'workgroup' attribution",
     convertsMemRefs},
    {kernelConversions, findFirst<hasAttributionInOtherSpace<gpu::GPUFuncOp>>,
     needsNamedSpace},
    {outliningPipelines, findFirst<hasAttributionInOtherSpace<gpu::LaunchOp>>,
     needsNamedSpace},
    {regionConversions, findFirst<needsBlocksInSingleBlock>,
     "would turn this op into several blocks, and the op around it can hold "
     "only one; lower that first"},
    {deallocations, findFirst<isRegionResultLeavingBlock>,
     "would crash, since a result of this op is used in another block; run "
     "'--lift-cf-to-scf' first"},
    {deallocations, findAddressOutlivingBuffer,
     "could free a buffer while this address is in use; pass the memref on, "
     "and take the address where it is used"},
    {scriptPasses, findCollectiveSplitByScript,
     "has a script that splits loops, which could part the lanes that run this "
     "op together; give its loop the same bounds in all lanes"},
    {scriptPasses, findEffectOverlookedByScript,
     "has a script that eliminates barriers, which would overlook this op's "
     "effects; use '--gpu-eliminate-barriers'"}};

namespace {
struct CheckPlacement : PassWrapper<CheckPlacement, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPlacement)
  CheckPlacement() = default;
  CheckPlacement(const CheckPlacement &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "ptx-check-placement"; }
  StringRef getDescription() const override {
    return "Fail if a pass would crash or leave wrong IR when run here";
  }

  void runOnOperation() override {
    markAllAnalysesPreserved();
    StringRef name = pass;
    for (const Refusal &refusal : refusals) {
      if (!llvm::is_contained(refusal.passes, name) ||
          !refusal.appliesTo(options))
        continue;
      if (Operation *refused = refusal.findRefusedOp(getOperation())) {
        emitError(refused->getLoc()) << "'" << name << "' " << refusal.reason;
        return signalPassFailure();
      }
    }
  }

  Option<std::string> pass{*this, "pass",
                           llvm::cl::desc("The pass that runs next")};
  Option<std::string> options{
      *this, "options",
      llvm::cl::desc("That pass with its options, as a pipeline")};
};
} // namespace

std::unique_ptr<Pass> ptx::createCheckPlacement() {
  return std::make_unique<CheckPlacement>();
}

static LogicalResult
addChecked(const PassRegistryEntry &upstream, OpPassManager &manager,
           StringRef options,
           function_ref<LogicalResult(const Twine &)> onError) {
  OpPassManager alone;
  if (failed(upstream.addToPipeline(alone, options, onError)))
    return failure();
  auto check = std::make_unique<CheckPlacement>();
  check->pass = upstream.getPassArgument().str();
  check->options = printPasses(alone);
  manager.addPass(std::move(check));
  return upstream.addToPipeline(manager, options, onError);
}

void ptx::installRefusals() {
  for (const Refusal &refusal : refusals)
    for (StringRef pass : refusal.passes)
      wrapPass(pass, addChecked);
}
