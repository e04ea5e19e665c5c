//===- Memory.td - Loads and stores ---------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Loads and stores" in {
  def Ld : Instruction<"ld", "Loads from memory">;
  def LdGlobalNc
      : Instruction<"ld.global.nc",
                    "Loads global memory through the non-coherent cache"> {
    let stem = "ld";
  }
  def Ldu
      : Instruction<"ldu", "Loads from an address that the whole warp shares">;
  def St : Instruction<"st", "Stores to memory">;
  def StAsync : Instruction<"st.async", "Stores asynchronously">;
  def StBulk : Instruction<"st.bulk", "Fills a range of shared memory">;
  def Prefetch : Instruction<"prefetch", "Brings a line into a cache">;
  def Prefetchu
      : Instruction<"prefetchu", "Brings a line into the uniform cache">;
  def Applypriority
      : Instruction<"applypriority",
                    "Sets the eviction priority of cached data">;
  def Discard
      : Instruction<"discard", "Drops cached data without writing it back">;
  def Createpolicy
      : Instruction<"createpolicy", "Makes a cache eviction policy">;
}
