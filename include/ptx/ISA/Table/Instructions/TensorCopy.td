//===- TensorCopy.td - Tensor copy ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Tensor copy" in {
  def CpAsyncBulkTensor
      : Instruction<"cp.async.bulk.tensor", "Starts a copy of a tensor tile">;
  def CpReduceAsyncBulkTensor
      : Instruction<"cp.reduce.async.bulk.tensor",
                    "Starts a reduction into a tensor tile">;
  def CpAsyncBulkPrefetchTensor
      : Instruction<"cp.async.bulk.prefetch.tensor",
                    "Starts a prefetch of a tensor tile into L2">;
  def ApplypriorityAsyncBulkTensor
      : Instruction<"applypriority.async.bulk.tensor",
                    "Sets the eviction priority of a tensor tile">;
  def TensormapReplace
      : Instruction<"tensormap.replace", "Changes one field of a tensor map">;
  def TensormapCpFenceproxy
      : Instruction<"tensormap.cp_fenceproxy",
                    "Copies a tensor map and publishes it">;
}
