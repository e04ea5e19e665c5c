//===- StreamLoads.td - A rewrite in DRR -------------------*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "ptx/Dialect/PTX/IR/Patterns.td"

def StreamLoads : Pat<
  (PTX_LdOp:$load $_, $_, $_),
  (PTX_Edited
    (PTX_SetOperand<"CachePolicy">
      (PTX_AddModifier<"L2CacheHint"> $load),
      (PTX_Create<"createpolicy.fractional.L2::evict_first.b64">
        (PTX_Literal<"1.0">)))),
  [(PTX_Has<"Global"> $load), (PTX_CanAdd<"L2CacheHint"> $load)]>;
