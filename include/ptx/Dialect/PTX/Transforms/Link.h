//===- Link.h - Another name of ptx/Linker/Link.h ---------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_LINK_H
#define PTX_DIALECT_PTX_TRANSFORMS_LINK_H

#include "ptx/Linker/Link.h"

#endif // PTX_DIALECT_PTX_TRANSFORMS_LINK_H
