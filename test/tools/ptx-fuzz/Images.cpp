//===- Images.cpp - The fuzzer of fat binaries and cubins -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Image.h"
#include "Targets.h"

using namespace mlir;

void ptx::fuzz::fuzzImage(Session &session, StringRef input) {
  for (unsigned chip : {80, 90, 103}) {
    llvm::Expected<runtime::ExtractedPTX> found =
        runtime::extractPTX(input, chip);
    if (!found) {
      session.require(!toString(found.takeError()).empty(),
                      "an error gives a reason");
      continue;
    }
    session.require(!StringRef(found->text).contains('\0'), "PTX has no null");
    for (auto [line, position] : found->lines.positions)
      session.require(position.file < found->lines.files.size(),
                      "a source line has a file");
  }
}
