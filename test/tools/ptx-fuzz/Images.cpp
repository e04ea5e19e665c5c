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
    llvm::Expected<std::string> text = runtime::extractPTX(input, chip);
    if (text)
      session.require(!StringRef(*text).contains('\0'), "PTX has no null");
    else
      session.require(!toString(text.takeError()).empty(),
                      "an error gives a reason");
  }
}
