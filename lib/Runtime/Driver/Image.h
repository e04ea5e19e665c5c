//===- Image.h - Finding the PTX in a binary ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An image is PTX text, a fat binary or a cubin.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_IMAGE_H
#define PTX_LIB_RUNTIME_DRIVER_IMAGE_H

#include "Driver/SourceLines.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::ptx::runtime {

struct ExtractedPTX {
  std::string text;
  /// Empty unless the text is from a cubin, and so lacks its `.loc` lines.
  SourceLines lines;
};

/// The bytes of the image at `start`, by its own header. The API gives no size.
StringRef measureImage(const void *start);

/// The PTX in an image that suits the chip best. `chip` is 90 for sm_90. The
/// error is a fault: NotFound if there is none, and InvalidValue if the image
/// is damaged. No byte outside `image` is read.
llvm::Expected<ExtractedPTX> extractPTX(StringRef image, unsigned chip);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_IMAGE_H
