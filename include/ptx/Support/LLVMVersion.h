//===- LLVMVersion.h - What differs between versions of LLVM --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The only place that compares LLVM's version. It names what MLIR 22 has and 21
// lacks, and gives one spelling to what was renamed. It is not part of the
// public API.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SUPPORT_LLVMVERSION_H
#define PTX_SUPPORT_LLVMVERSION_H

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"

#include <optional>

#define PTX_SINCE_LLVM_22 (LLVM_VERSION_MAJOR >= 22)

/// The LLVM dialect takes other dialects' pointer-like types for its own.
#define PTX_HAS_FOREIGN_POINTERS PTX_SINCE_LLVM_22
/// A view-like op may say that it has no view.
#define PTX_HAS_VIEW_DEST PTX_SINCE_LLVM_22
/// The parser of LLVM IR tells where each instruction stands.
#define PTX_HAS_IR_PLACES PTX_SINCE_LLVM_22
/// `--remove-dead-values` has only faults that we can work around.
#define PTX_HAS_REMOVE_DEAD_VALUES PTX_SINCE_LLVM_22
/// There is a `math.clampf`.
#define PTX_HAS_CLAMPF PTX_SINCE_LLVM_22
/// `vector.from_elements` and `to_elements` can be lowered at any rank.
#define PTX_HAS_ELEMENTS_UNROLLING PTX_SINCE_LLVM_22

#if PTX_SINCE_LLVM_22
#define PTX_AFFINE_PASSES_HEADER "mlir/Dialect/Affine/Transforms/Passes.h"
#include "llvm/Support/Path.h"
#else
#define PTX_AFFINE_PASSES_HEADER "mlir/Dialect/Affine/Passes.h"
#include "llvm/Support/FileSystem.h"
#endif

namespace mlir::ptx::compat {

/// Whether LLVM can write `.blocksareclusters`.
constexpr bool hasBlocksAreClusters = PTX_SINCE_LLVM_22;
constexpr llvm::StringLiteral blocksAreClustersAttrName =
    "nvvm.blocksareclusters";

/// Whether MLIR takes a module's own assembly to and from LLVM IR. If not, we
/// do that, for the modules that have the mark.
constexpr bool translatesModuleAsm = PTX_SINCE_LLVM_22;
constexpr llvm::StringLiteral moduleAsmAttrName = "llvm.module_asm";
constexpr llvm::StringLiteral moduleAsmMarkName = "ptx.module_asm";

/// Whether lowering `memref.dealloc` declares `free` in the `gpu.module` around
/// it, and not further out.
constexpr bool declaresFreeInGPUModule = PTX_SINCE_LLVM_22;

constexpr llvm::StringLiteral shardPartitionPass =
    PTX_SINCE_LLVM_22 ? llvm::StringLiteral("shard-partition")
                      : llvm::StringLiteral("mesh-spmdization");

// The templates below spare this header those of MLIR.

#if PTX_SINCE_LLVM_22

/// Runs the function when the result is destroyed.
template <typename Function>
[[nodiscard]] auto onScopeExit(Function function) {
  return llvm::scope_exit(std::move(function));
}

/// Makes a path absolute, taking it as relative to a folder.
using llvm::sys::path::make_absolute;

/// A triple in the form that `llvm::Target` takes.
template <typename Triple>
Triple getTripleArgument(Triple triple) {
  return triple;
}

/// What a `RegionBranchPoint` is made from.
template <typename Terminator>
Terminator getBranchOrigin(Terminator terminator) {
  return terminator;
}

/// The operands that a region op passes on, on one of its edges.
template <typename Branch, typename Point, typename Successor,
          typename Terminator>
auto getEdgeOperands(Branch branch, Point point, const Successor &successor,
                     Terminator) {
  return branch.getSuccessorOperands(point, successor);
}

template <typename Config>
void disableFolding(Config &config) {
  config.foldingMode = decltype(config.foldingMode)::Never;
}

/// Whether a conversion keeps the ops that it replaces until its end.
template <typename Rewriter>
bool allowsRollback(Rewriter &rewriter) {
  return rewriter.getConfig().allowPatternRollback;
}

/// A `PtxBuilder` with the operands of the op, or nothing after an error.
template <typename Builder, typename Op, typename Rewriter, typename Values>
std::optional<Builder> makePtxBuilder(Op op, Rewriter &rewriter,
                                      Values values) {
  Builder builder(op, rewriter, op.getAsmValues(rewriter, values));
  for (auto [value, access] : values)
    if (failed(builder.insertValue(value, access)))
      return std::nullopt;
  return builder;
}

#else

template <typename Function>
[[nodiscard]] auto onScopeExit(Function function) {
  return llvm::make_scope_exit(std::move(function));
}

using llvm::sys::fs::make_absolute;

template <typename Triple>
llvm::StringRef getTripleArgument(const Triple &triple) {
  return triple.str();
}

template <typename Terminator>
auto *getBranchOrigin(Terminator terminator) {
  return terminator->getParentRegion();
}

template <typename Branch, typename Point, typename Successor,
          typename Terminator>
auto getEdgeOperands(Branch branch, Point point, const Successor &successor,
                     Terminator terminator) {
  return point.isParent() ? branch.getEntrySuccessorOperands(successor)
                          : terminator.getSuccessorOperands(successor);
}

/// The driver always folds an illegal op first, which changes no result.
template <typename Config>
void disableFolding(Config &) {}

template <typename Rewriter>
bool allowsRollback(Rewriter &) {
  return true;
}

template <typename Builder, typename Op, typename Rewriter, typename Values>
std::optional<Builder> makePtxBuilder(Op op, Rewriter &rewriter,
                                      Values values) {
  op.getAsmValues(rewriter, values);
  Builder builder(op, rewriter);
  for (auto [value, access] : values) {
    // For another type, the builder would abort or choose a wrong register.
    auto type = value.getType();
    bool isPointer = type.getAbstractType().getName() == "llvm.ptr";
    if (!isPointer && !type.isF32() && !type.isF64() && !type.isInteger(1) &&
        !type.isInteger(16) && !type.isInteger(32) && !type.isInteger(64)) {
      op.emitError() << "MLIR 21 has no register for an operand of " << type;
      return std::nullopt;
    }
    builder.insertValue(value, access);
  }
  return builder;
}

#endif

} // namespace mlir::ptx::compat

#endif // PTX_SUPPORT_LLVMVERSION_H
