//===- Wgmma.td - Warpgroup matrices --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warpgroup matrices" in {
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
/// `register`. `last` are the operands that follow those of the matrices.
multiclass WgmmaForms<Instruction inst, string slots, string register,
                      string last, string since, list<Rule> rules> {
  // A warpgroup has 128 threads, and A always fills four registers of each.
  defvar d = [{inout d: {(dtype == .f16 ? f16x2 : dtype)
                         * (m(shape) * n(shape) * bits(dtype) / 4096)}, }];
  defvar transA = ", immTransA: imm s32 in 0|1 if (bits(atype) == 16)";
  defvar transB = ", immTransB: imm s32 in 0|1 if (bits(atype) == 16)";
  let effects = [Convergent, Ordering, ReadsMemory, AsyncResult],
      deviation = "ptxas does not insist on '.aligned'." in {
    def : Form<inst, slots,
               d # "aDesc: u64, bDesc: u64, " # last # transA # transB, since,
               rules>;
    def : Form<inst, slots,
               d # "a: {" # register # " * 4}, bDesc: u64, " # last # transB,
               since, rules>;
  }
}

multiclass WgmmaDense<string slots, string register, string scales,
                      list<Rule> rules = []>
    : WgmmaForms<WgmmaMmaAsync, ".sync .aligned? " # slots, register, scales,
                 "8.0 sm_90a", rules>;

multiclass WgmmaSparse<string slots, string register, string selectors,
                       string scales, list<Rule> rules = []>
    : WgmmaForms<WgmmaMmaAsyncSp, ".sp .sync .aligned? " # slots, register,
                 "spMeta: reg b32, spSel: imm u32 in " # selectors # ", " #
                     scales,
                 "8.2 sm_90a", rules>;

defvar WgmmaIntScales = "scaleD: pred in 0|1";
defvar WgmmaFloatScales = WgmmaIntScales # [{,
    immScaleA: imm s32 in -1|1, immScaleB: imm s32 in -1|1}];

defvar WgmmaF16 = " dtype=MatrixAccumulatorType atype=.f16 btype=.f16";
defvar WgmmaBf16 = " dtype=.f32 atype=.bf16 btype=.bf16";
defvar WgmmaTf32 = " dtype=.f32 atype=.tf32 btype=.tf32";
defvar WgmmaFloat8 = [{ dtype=MatrixAccumulatorType
                        atype=MatrixFloat8Type btype=MatrixFloat8Type}];
defvar WgmmaInt8 = [{ .satfinite? dtype=.s32
                      atype=MatrixInt8Type btype=MatrixInt8Type}];

def WgmmaMixedSigns
    : Needs<"atype != btype", "8.4", "mixing '.s8' and '.u8'">;

// ptxas types the registers of every floating-point A as '.f16x2'.
defm : WgmmaDense<"shape=WgmmaFloatShapeK16" # WgmmaF16, "f16x2",
                  WgmmaFloatScales>;
defm : WgmmaDense<"shape=WgmmaFloatShapeK16" # WgmmaBf16, "bf16x2 or f16x2",
                  WgmmaFloatScales>;
defm : WgmmaDense<"shape=WgmmaFloatShapeK8" # WgmmaTf32, "tf32 or f16x2",
                  WgmmaFloatScales>;
defm : WgmmaDense<"shape=WgmmaFloatShapeK32" # WgmmaFloat8, "raw32 or f16x2",
                  WgmmaFloatScales>;
defm : WgmmaDense<"shape=WgmmaIntShapeK32" # WgmmaInt8, "b32", WgmmaIntScales,
                  [WgmmaMixedSigns]>;
defm : WgmmaDense<[{shape=WgmmaIntShapeK256 dtype=.s32 atype=.b1 btype=.b1
                    op=.and MatrixPopcount}], "b32", WgmmaIntScales>;

defm : WgmmaSparse<"shape=WgmmaFloatShapeK32" # WgmmaF16, "f16x2", "0..1",
                   WgmmaFloatScales>;
defm : WgmmaSparse<"shape=WgmmaFloatShapeK32" # WgmmaBf16, "bf16x2 or f16x2",
                   "0..1", WgmmaFloatScales>;
defm : WgmmaSparse<"shape=WgmmaFloatShapeK16" # WgmmaTf32, "tf32 or f16x2",
                   "0..1", WgmmaFloatScales>;
defm : WgmmaSparse<"shape=WgmmaFloatShapeK64" # WgmmaFloat8, "raw32 or f16x2",
                   "0", WgmmaFloatScales>;
defm : WgmmaSparse<"shape=WgmmaIntShapeK64" # WgmmaInt8, "b32", "0",
                   WgmmaIntScales, [WgmmaMixedSigns]>;

let deviation = "ptxas does not insist on '.aligned'." in {
  def : Form<WgmmaFence, ".sync .aligned?", "", "8.0 sm_90a">,
        Does<[Convergent, Ordering, AwaitsResults]>;
  def : Form<WgmmaCommitGroup, ".sync .aligned?", "", "8.0 sm_90a">,
        Does<[Convergent, Ordering]>;
  def : Form<WgmmaWaitGroup, ".sync .aligned?", "N: imm s32", "8.0 sm_90a",
             [Requires<"value(N) >= 0",
                       "the number of groups may not be negative">]>,
        Does<[Convergent, Ordering, AwaitsResults]>;
}
