//===- Program.cpp - Generated text that can shrink -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

using namespace mlir;
using namespace mlir::ptx::differential;

std::string Piece::render() const {
  std::string rest;
  for (const Piece &part : llvm::reverse(parts))
    if (!part.isDropped && rest.find(part.provides) != std::string::npos)
      rest.insert(0, part.render());
  return text + rest;
}

/// Whether anything inside `piece` could be dropped.
static bool dropParts(Piece &piece, function_ref<bool()> isInteresting) {
  bool hasShrunk = false;
  for (Piece &part : llvm::reverse(piece.parts)) {
    if (part.isDropped)
      continue;
    part.isDropped = part.isOptional;
    part.isDropped = part.isDropped && isInteresting();
    hasShrunk |= part.isDropped || dropParts(part, isInteresting);
  }
  return hasShrunk;
}

void Piece::reduce(function_ref<bool(StringRef)> isInteresting) {
  while (dropParts(*this, [&] { return isInteresting(render()); })) {
  }
}
