//===- Tcgen05.td - Fifth-generation tensor cores -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Fifth-generation tensor cores" in {
  def Tcgen05Alloc : Instruction<"tcgen05.alloc", "Allocates tensor memory">;
  def Tcgen05Dealloc : Instruction<"tcgen05.dealloc", "Frees tensor memory">;
  def Tcgen05RelinquishAllocPermit
      : Instruction<"tcgen05.relinquish_alloc_permit",
                    "Gives up the right to allocate tensor memory">;
  def Tcgen05Ld
      : Instruction<"tcgen05.ld", "Starts a load from tensor memory">;
  def Tcgen05St : Instruction<"tcgen05.st", "Starts a store to tensor memory">;
  def Tcgen05Wait
      : Instruction<"tcgen05.wait",
                    "Waits for loads from or stores to tensor memory"> {
    let stem = "tcgen05";
    let pattern = "tcgen05.wait::*";
  }
  def Tcgen05Cp
      : Instruction<"tcgen05.cp",
                    "Starts a copy from shared to tensor memory">;
  def Tcgen05Shift
      : Instruction<"tcgen05.shift",
                    "Starts moving the rows of a matrix down">;
  def Tcgen05Mma
      : Instruction<"tcgen05.mma",
                    "Starts a matrix multiply-accumulate in tensor memory">;
  def Tcgen05MmaSp
      : Instruction<"tcgen05.mma.sp",
                    "Starts a sparse multiply-accumulate in tensor memory"> {
    let stem = "tcgen05.mma";
  }
  def Tcgen05MmaWs
      : Instruction<"tcgen05.mma.ws",
                    "Starts a weight-stationary multiply-accumulate">;
  def Tcgen05MmaWsSp
      : Instruction<"tcgen05.mma.ws.sp",
                    "Starts a sparse weight-stationary multiply-accumulate"> {
    let stem = "tcgen05.mma.ws";
  }
  def Tcgen05Fence
      : Instruction<"tcgen05.fence",
                    "Orders tensor core operations around a synchronization"> {
    let stem = "tcgen05";
    let pattern = "tcgen05.fence::*";
  }
  def Tcgen05Commit
      : Instruction<"tcgen05.commit",
                    "Arrives at an mbarrier when tensor core operations finish">;
}
