//===- SpecialRegisters.td - Special registers ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

class SpecialRegister<string text, string dataType, string since> {
  string name = text;
  string type = dataType;
  string availability = since;
  /// 4 for the registers that have `.x`, `.y` and `.z`.
  int lanes = 1;
  /// Old code may `mov` as few low bits as this; 0 if the size must match.
  int narrowestRead = 0;
  /// Two reads by one thread may differ.
  bit isVolatile = false;
  /// Only kernels that have this directive may read it.
  string directive = "";
  /// The least value, and the greatest of `.x`, `.y` and `.z` or of a scalar.
  int least = 0;
  list<int> greatest = [];
  /// An ISA::SpecialRegister::Extent.
  string extent = "None";
}

/// An index into the block, grid or cluster, and the size of that.
multiclass IndexAndSize<string index, string size, string since, string of,
                        list<int> maxSize> {
  let lanes = 4, extent = of in {
    let greatest = !foreach(limit, maxSize, !sub(limit, 1)) in
    def : SpecialRegister<index, "u32", since>;
    let least = 1, greatest = maxSize in
    def : SpecialRegister<size, "u32", since>;
  }
}

defvar maxGrid = [0x7fffffff, 65535, 65535];
let narrowestRead = 16 in {
  defm : IndexAndSize<"tid", "ntid", "1.0", "Block", [1024, 1024, 64]>;
  defm : IndexAndSize<"ctaid", "nctaid", "1.0", "Grid", maxGrid>;
}
// The manual gives clusters no limits but those of the grid that they tile.
defm : IndexAndSize<"clusterid", "nclusterid", "7.8 sm_90", "None", maxGrid>;
defm : IndexAndSize<"cluster_ctaid", "cluster_nctaid", "7.8 sm_90", "Cluster",
                    maxGrid>;

let greatest = [31] in
def : SpecialRegister<"laneid", "u32", "1.3">;
def : SpecialRegister<"nwarpid", "u32", "2.0 sm_20">;
def : SpecialRegister<"nsmid", "u32", "2.0 sm_20">;
let narrowestRead = 16 in
def : SpecialRegister<"gridid", "u64", "1.0">;
def : SpecialRegister<"is_explicit_cluster", "pred", "7.8 sm_90">;
def : SpecialRegister<"cluster_ctarank", "u32", "7.8 sm_90">;
def : SpecialRegister<"cluster_nctarank", "u32", "7.8 sm_90">;
foreach order = ["eq", "le", "lt", "ge", "gt"] in
  def : SpecialRegister<"lanemask_" # order, "u32", "2.0 sm_20">;
foreach index = 0...31 in
  def : SpecialRegister<"envreg" # index, "b32", "1.0">;
foreach part = ["begin", "end", "cap", "0", "1"] in
  def : SpecialRegister<"reserved_smem_offset_" # part, "b32", "7.6 sm_80">;
def : SpecialRegister<"total_smem_size", "u32", "4.1 sm_20">;
def : SpecialRegister<"aggr_smem_size", "u32", "8.1 sm_90">;
def : SpecialRegister<"dynamic_smem_size", "u32", "4.1 sm_20">;
def : SpecialRegister<"current_graph_exec", "u64", "8.0 sm_50">;
let directive = "minperctamemory" in {
  def : SpecialRegister<"perctamemoryoffset", "u64", "9.4 sm_80">;
  def : SpecialRegister<"perctamemorysize", "u32", "9.4 sm_80">;
}

let isVolatile = true in {
  def : SpecialRegister<"warpid", "u32", "1.3">;
  def : SpecialRegister<"smid", "u32", "1.3">;
  def : SpecialRegister<"clock", "u32", "1.0">;
  def : SpecialRegister<"clock_hi", "u32", "5.0 sm_20">;
  def : SpecialRegister<"clock64", "u64", "2.0 sm_20">;
  def : SpecialRegister<"globaltimer", "u64", "3.1 sm_30">;
  def : SpecialRegister<"globaltimer_lo", "u32", "3.1 sm_30">;
  def : SpecialRegister<"globaltimer_hi", "u32", "3.1 sm_30">;
  foreach index = 0...7 in {
    def : SpecialRegister<"pm" # index, "u32",
                          !if(!lt(index, 4), "1.3", "3.0 sm_20")>;
    def : SpecialRegister<"pm" # index # "_64", "u64", "4.0 sm_50">;
  }
}
