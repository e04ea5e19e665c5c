//===- LaunchBounds.cpp - The bounds of special registers -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/LaunchBounds.h"

#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;
using Extent = ISA::SpecialRegister::Extent;
using Sizes = SmallVector<uint64_t, 3>;

/// The sizes along x, y and z that a function states by a directive, or by an
/// attribute of `gpu` or `nvvm`. Empty if it states none.
static Sizes getStatedSizes(Operation *function, StringRef directive,
                            ArrayRef<StringRef> attributes) {
  Sizes sizes;
  if (auto kernel = dyn_cast<KernelOp>(function);
      kernel && kernel.getDirectivesAttr()) {
    // Of two such directives, the last one counts.
    for (auto stated : kernel.getDirectivesAttr().getAsRange<DirectiveAttr>())
      if (stated.getName() == directive)
        sizes = llvm::map_to_vector<3>(
            stated.getArguments().getAsValueRange<IntegerAttr>(),
            [](const APInt &size) { return size.getLimitedValue(); });
  }
  for (StringRef name : attributes)
    if (auto stated = function->getAttrOfType<DenseI32ArrayAttr>(name))
      sizes.assign(stated.asArrayRef().begin(), stated.asArrayRef().end());
  if (sizes.empty() || llvm::is_contained(sizes, 0))
    return {};
  sizes.resize(3, 1);
  return sizes;
}

static Sizes getRequiredSizes(Operation *function, Extent extent) {
  switch (extent) {
  case Extent::Block:
    return getStatedSizes(
        function, "reqntid",
        {"known_block_size", "gpu.known_block_size", "nvvm.reqntid"});
  case Extent::Grid:
    return getStatedSizes(function, "",
                          {"known_grid_size", "gpu.known_grid_size"});
  case Extent::Cluster:
    return getStatedSizes(function, "reqnctapercluster", {"nvvm.cluster_dim"});
  case Extent::None:
    return {};
  }
  llvm_unreachable("unknown extent");
}

std::optional<RegisterBounds>
ptx::getBounds(Operation *reader, const ISA::SpecialRegister &special,
               ISA::Modifier selector) {
  std::optional<unsigned> lane =
      special.lanes == 1 ? 0 : ISA::getVectorLane(selector);
  if (!lane || *lane >= special.greatest.size())
    return std::nullopt;
  RegisterBounds bounds{special.least, special.greatest[*lane]};
  auto function = reader->getParentOfType<FunctionOpInterface>();
  if (!function)
    return bounds;

  bool isIndex = special.least == 0;
  auto limitSize = [&](uint64_t size) {
    bounds.greatest = std::min<uint64_t>(bounds.greatest, size - isIndex);
  };
  if (Sizes sizes = getRequiredSizes(function, special.extent);
      !sizes.empty()) {
    limitSize(sizes[*lane]);
    if (!isIndex)
      bounds.least = bounds.greatest;
  } else if (special.extent == Extent::Block) {
    // `.maxntid` limits only the product of its sizes.
    sizes = getStatedSizes(function, "maxntid", {"nvvm.maxntid"});
    if (!sizes.empty())
      limitSize(llvm::SaturatingMultiply(
          llvm::SaturatingMultiply(sizes[0], sizes[1]), sizes[2]));
  }
  return bounds;
}
