//===- Wgmma.td - Warpgroup matrices --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warpgroup matrices", asyncFamily = "wgmma" in {
  def WgmmaMmaAsync
      : Instruction<"wgmma.mma_async",
                    "Starts a matrix multiply-accumulate across a warpgroup">;
  def WgmmaMmaAsyncSp
      : Instruction<"wgmma.mma_async.sp",
                    "Starts a sparse multiply-accumulate across a warpgroup"> {
    let stem = "wgmma.mma_async";
  }
  def WgmmaFence
      : Instruction<"wgmma.fence",
                    "Orders register accesses before warpgroup operations">;
  def WgmmaCommitGroup
      : Instruction<"wgmma.commit_group",
                    "Closes a group of warpgroup operations">;
  def WgmmaWaitGroup
      : Instruction<"wgmma.wait_group",
                    "Waits for older groups of warpgroup operations">;
}

/// The shapes `.m64nNkK` for the given values of N.
class WgmmaShapes<list<int> ns, int k>
    : Group<!interleave(!foreach(n, ns, ".m64n" # n # "k" # k), " ")>;

foreach k = [8, 16, 32, 64] in
  def WgmmaFloatShapeK # k : WgmmaShapes<!range(8, 257, 8), k>;
foreach k = [32, 64, 256] in
  def WgmmaIntShapeK # k
      : WgmmaShapes<!listconcat([8, 16, 24], !range(32, 257, 16)), k>;

/// The forms with A in shared memory and with A in registers of the type
/// `register`. `metadata` are the operands that a sparse A adds.
multiclass WgmmaForms<Instruction inst, string slots, string register,
                      string metadata, string since> {
  // A warpgroup has 128 threads, and A always fills four registers of each.
  defvar d = [{inout d: {exact (dtype == .f16 ? f16x2 : dtype)
                         * (m(shape) * n(shape) * bits(dtype) / 4096)}, }];
  defvar middle = ", bDesc: u64, " # metadata # [{scaleD: pred in 0|1,
                  immScaleA: imm s32 in -1|1 if (dtype != .s32),
                  immScaleB: imm s32 in -1|1 if (dtype != .s32)}];
  defvar transA = ", immTransA: imm s32 in 0|1 if (bits(atype) == 16)";
  defvar transB = ", immTransB: imm s32 in 0|1 if (bits(atype) == 16)";
  let effects = [Convergent, Ordering, ReadsMemory, AsyncResult] in {
    def : Form<inst, slots, d # "aDesc: u64" # middle # transA # transB, since>;
    def : Form<inst, slots,
               d # "a: {exact " # register # " * 4}" # middle # transB, since>;
  }
}

/// A dense product with the shapes `dense`, and a sparse one with the shapes
/// `sparse`, whose K is twice as large.
multiclass WgmmaProducts<string dense, string sparse, string types,
                         string register, string selectors> {
  defm : WgmmaForms<WgmmaMmaAsync,
                    ".sync .aligned? shape=" # dense # " " # types, register,
                    "", "8.0 sm_90a">;
  defm : WgmmaForms<WgmmaMmaAsyncSp,
                    ".sp .sync .aligned? shape=" # sparse # " " # types,
                    register,
                    "spMeta: reg b32, spSel: imm u32 in " # selectors # ", ",
                    "8.2 sm_90a">;
}

let deviation = "ptxas does not insist on '.aligned'." in {
  defm : WgmmaProducts<"WgmmaFloatShapeK16", "WgmmaFloatShapeK32",
                       "dtype=MatrixAccumulatorType atype=.f16 btype=.f16",
                       "f16x2", "0..1">;
  let deviation = "ptxas does not insist on '.aligned', and also takes "
                  "'.f16x2' registers for A." in {
    defm : WgmmaProducts<"WgmmaFloatShapeK16", "WgmmaFloatShapeK32",
                         "dtype=.f32 atype=.bf16 btype=.bf16",
                         "bf16x2 or f16x2", "0..1">;
    defm : WgmmaProducts<"WgmmaFloatShapeK8", "WgmmaFloatShapeK16",
                         "dtype=.f32 atype=.tf32 btype=.tf32",
                         "tf32 or f16x2", "0..1">;
    defm : WgmmaProducts<"WgmmaFloatShapeK32", "WgmmaFloatShapeK64",
                         [{dtype=MatrixAccumulatorType
                           atype=MatrixFloat8Type btype=MatrixFloat8Type}],
                         "raw32 or f16x2", "0">;
  }
  let rules = [Needs<"atype != btype", "8.4", "mixing '.s8' and '.u8'">],
      deviation = "ptxas does not insist on '.aligned', and takes N up to 256 "
                  "for a dense A too." in
  defm : WgmmaProducts<"WgmmaIntShapeK32", "WgmmaIntShapeK64",
                       [{.satfinite? dtype=.s32
                         atype=MatrixInt8Type btype=MatrixInt8Type}],
                       "b32", "0">;
  defm : WgmmaForms<WgmmaMmaAsync,
                    [{.sync .aligned? shape=WgmmaIntShapeK256 dtype=.s32
                      atype=.b1 btype=.b1 op=.and .popc}],
                    "b32", "", "8.0 sm_90a">;

  def : Form<WgmmaFence, ".sync .aligned?", "", "8.0 sm_90a">,
        Does<[Convergent, Ordering, FencesRegisters]>;
  def : Form<WgmmaCommitGroup, ".sync .aligned?", "", "8.0 sm_90a">,
        Does<[Convergent, Ordering, ClosesGroup]>;
  def : Form<WgmmaWaitGroup, ".sync .aligned?", "N: imm s32", "8.0 sm_90a",
             [Requires<"value(N) >= 0",
                       "the number of groups may not be negative">]>,
        Does<[Convergent, Ordering, AwaitsResults]>;
}
