//===- Mma.td - Warp matrices ---------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warp matrices" in {
  def Mma
      : Instruction<"mma",
                    "Multiplies and accumulates matrices across a warp">;
  def MmaSp
      : Instruction<"mma.sp",
                    "Multiplies and accumulates with a sparse first matrix"> {
    let stem = "mma";
  }
  def MmaSpOrderedMetadata
      : Instruction<"mma.sp::ordered_metadata",
                    "Sparse multiply-accumulate with sorted indices"> {
    let stem = "mma";
  }
  def Ldmatrix
      : Instruction<"ldmatrix",
                    "Loads matrices from shared memory across a warp">;
  def Stmatrix
      : Instruction<"stmatrix",
                    "Stores matrices to shared memory across a warp">;
  def Movmatrix
      : Instruction<"movmatrix", "Transposes a matrix across a warp">;
}

// Wmma.td defines the fragments and the groups that the matrix chapters share.

def MatrixFloat8Type : Group<".e4m3 .e5m2">;
def MatrixNarrowFloatType : Group<"MatrixFloat8Type .e3m2 .e2m3 .e2m1">;
def MmaKind
    : Group<".kind::f8f6f4 .kind::mxf8f6f4 .kind::mxf4 .kind::mxf4nvf4">;

defvar MmaOnSm120 = "8.7 sm_120a; 8.8 sm_120f";
defvar MmaSparseMxf4 = "8.7 sm_120a|sm_121a";
defvar MatrixOnBlackwell =
    "8.6 sm_100a|sm_110a|sm_120a; 8.8 sm_100f|sm_110f|sm_120f";

/// The slots of a product of a row-major A and a column-major B.
class MmaSlots<string shape, string options, string accumulator, string factor,
               string last = ""> {
  string text = ".sync .aligned shape=" # shape #
                " alayout=.row blayout=.col " # options #
                " dtype=" # accumulator # " atype=" # factor #
                " btype=" # factor # " ctype=" # accumulator # " " # last;
}

def MmaSameAccumulators
    : Requires<"dtype == ctype", "C and D must have the same type">;

class MmaMxf8Slots<string shape>
    : MmaSlots<shape,
               "kind=.kind::mxf8f6f4 .block_scale scale=.scale_vec::1X?",
               ".f32", "MatrixNarrowFloatType", "stype=.ue8m0">;
class MmaMxf4Slots<string shape>
    : MmaSlots<shape, "kind=.kind::mxf4 .block_scale scale=.scale_vec::2X?",
               ".f32", ".e2m1", "stype=.ue8m0">;
class MmaNvf4Slots<string shape>
    : MmaSlots<shape, [{kind=.kind::mxf4nvf4 .block_scale
                        scale=.scale_vec::2X|.scale_vec::4X}],
               ".f32", ".e2m1", "stype=MmaNvf4ScaleType">;

def MmaNvf4ScaleType : Group<".ue8m0 .ue4m3", [
  Requires<"!.ue4m3 || .scale_vec::4X", "'.ue4m3' needs '.scale_vec::4X'">,
  Needs<".ue8m0 && .scale_vec::4X", "9.1">]>;

/// Adds the scale factors to `product`. A selector is `{byte-id, thread-id}`.
class MmaScaled<string product> {
  string text = product # [{,
      scaleAData: {bare reg b32 * 1}, selectorA: {u16 in 0..3 * 2},
      scaleBData: {bare reg b32 * 1}, selectorB: {u16 in 0..3 * 2} }];
}

class MmaAlignedByte<string selector>
    : Requires<"!isimm(" # selector # ", 0) || value(" # selector # ", 0) % " #
                   "(.kind::mxf4 ? 2 : num(scale)) == 0",
               "the byte in '" # selector # "' must be a multiple of the " #
                   "size of the scale vector">;

defvar MmaSelectorRules = [
  MmaAlignedByte<"selectorA">, MmaAlignedByte<"selectorB">,
  Requires<"!isimm(selectorA, 1) || value(selectorA, 1) <= 1",
           "the thread in 'selectorA' must be 0 or 1">];

//===----------------------------------------------------------------------===//
// mma
//===----------------------------------------------------------------------===//

class MmaForm<MmaSlots slots, string operands, string since,
              list<Rule> rules = []>
    : Form<Mma, slots.text, operands, since, rules>,
      Does<[Convergent, Volatile]>;

// Each quarter of the warp computes a product of its own.
def : Form<Mma, [{.sync .aligned shape=.m8n8k4 alayout=Layout blayout=Layout
                  dtype=MatrixAccumulatorType atype=.f16 btype=.f16
                  ctype=MatrixAccumulatorType}],
           [{out d: {exact (dtype == .f16 ? f16x2 : f32)
                     * (bits(dtype) / 4)},
             a: {exact f16x2 * 2}, b: {exact f16x2 * 2},
             c: {exact (ctype == .f16 ? f16x2 : f32) * (bits(ctype) / 4)} }],
           "6.4 sm_70",
           [Requires<"ctype == .f16 || dtype == .f32",
                     "D must be '.f32' if C is">]>,
      Does<[Convergent, Volatile]>;
def : MmaForm<MmaSlots<".m16n8k8|.m16n8k16", "", "MatrixAccumulatorType",
                       ".f16">,
              DenseWarpProduct<"f16x2">.text, "6.5 sm_75",
              [MmaSameAccumulators, Needs<".m16n8k16", "7.0 sm_80">]>;

def : MmaForm<MmaSlots<".m16n8k8|.m16n8k16", "", ".f32", ".bf16">,
              DenseWarpProduct<"bf16x2">.text, "7.0 sm_80">;
def : MmaForm<MmaSlots<".m16n8k4|.m16n8k8", "", ".f32", ".tf32">,
              DenseWarpProduct<"tf32">.text, "7.0 sm_80">;
def : MmaForm<MmaSlots<".m16n8k16|.m16n8k32", "kind=MmaKind?",
                       "MatrixAccumulatorType", "MatrixFloat8Type">,
              DenseWarpProduct<"b32">.text, "8.4 sm_89",
              [MmaSameAccumulators, Needs<".m16n8k16|.f16", "8.7">,
               Needs<"MmaKind", MatrixOnBlackwell>]>,
      Deviates<"ptxas takes any '.kind' here, also on sm_100f and sm_110f.">;

// With these kinds, every element fills a byte.
class MmaPaddedProduct<string register>
    : WarpProduct<WarpMatrixA<register, "8">.text,
                  WarpMatrixB<register, "8">.text>;

def : MmaForm<MmaSlots<".m16n8k32", "kind=.kind::f8f6f4",
                       "MatrixAccumulatorType", "MatrixNarrowFloatType">,
              MmaPaddedProduct<"b32">.text, MmaOnSm120, [MmaSameAccumulators]>;
def : MmaForm<MmaMxf8Slots<".m16n8k32">,
              MmaScaled<MmaPaddedProduct<"raw32">.text>.text, MmaOnSm120,
              MmaSelectorRules>;
foreach slots = [MmaMxf4Slots<".m16n8k64">, MmaNvf4Slots<".m16n8k64">] in
  def : MmaForm<slots, MmaScaled<DenseWarpProduct<"raw32">.text>.text,
                MmaOnSm120, MmaSelectorRules>;

def : MmaForm<MmaSlots<".m8n8k4|.m16n8k4|.m16n8k8|.m16n8k16", "", ".f64",
                       ".f64", "Rounding?">,
              [{out d: {exact f64 * (m(shape) * n(shape) / 32)},
                a: {exact f64 * (m(shape) * k(shape) / 32)},
                b: {exact f64 * (k(shape) * n(shape) / 32)},
                c: {exact f64 * (m(shape) * n(shape) / 32)} }],
              "7.0 sm_80", [Needs<".m16n8k4|.m16n8k8|.m16n8k16", "7.8 sm_90">]>;

def : MmaForm<MmaSlots<".m8n8k16|.m16n8k16|.m16n8k32", ".satfinite?", ".s32",
                       "MatrixInt8Type">,
              DenseWarpProduct<"b32">.text, "6.5 sm_75",
              [Needs<".m16n8k16|.m16n8k32", "7.0 sm_80">]>;
def : MmaForm<MmaSlots<".m8n8k32|.m16n8k32|.m16n8k64", ".satfinite?", ".s32",
                       "MatrixInt4Type">,
              DenseWarpProduct<"nopred b32">.text, "6.5 sm_75",
              [Needs<".m16n8k32|.m16n8k64", "7.0 sm_80">]>;
def : MmaForm<MmaSlots<".m8n8k128|.m16n8k128|.m16n8k256", "", ".s32", ".b1",
                       "op=MatrixBitOperation .popc">,
              DenseWarpProduct<"nopred b32">.text, "7.0 sm_75",
              [Needs<".m16n8k128|.m16n8k256", "7.0 sm_80">]>;

//===----------------------------------------------------------------------===//
// mma.sp and mma.sp::ordered_metadata
//===----------------------------------------------------------------------===//

/// Half of A is stored; `e` says where, and `f` which threads supply `e`.
class SparseWarpProduct<string register, string selectors,
                        string width = "bits(atype)"> {
  string text = WarpProduct<WarpMatrixA<register, width # " / 2">.text,
                            WarpMatrixB<register, width>.text>.text #
                ", e: reg b32, f: imm u32 in " # selectors;
}

/// A form of mma.sp::ordered_metadata.
class MmaOrderedForm<MmaSlots slots, string operands, string since,
                     list<Rule> rules = []>
    : Form<MmaSpOrderedMetadata, ".sp::ordered_metadata " # slots.text,
           operands, since, rules>,
      Does<[Convergent, Volatile]>;

/// A form of both sparse instructions.
multiclass MmaSparseForms<MmaSlots slots, string register, string selectors,
                          list<Rule> rules = []> {
  defvar operands = SparseWarpProduct<register, selectors>.text;
  def : Form<MmaSp, ".sp " # slots.text, operands, "7.1 sm_80", rules>,
        Does<[Convergent, Volatile]>;
  def : MmaOrderedForm<slots, operands, "8.5 sm_80", rules>;
}

defm : MmaSparseForms<MmaSlots<".m16n8k16", "", "MatrixAccumulatorType",
                               ".f16">,
                      "f16x2", "0..3", [MmaSameAccumulators]>;
defm : MmaSparseForms<MmaSlots<".m16n8k32", "", ".f16", ".f16">,
                      "f16x2", "0..1">;
let deviation = "ptxas also takes the selectors 2 and 3." in
defm : MmaSparseForms<MmaSlots<".m16n8k32", "", ".f32", ".f16">,
                      "f16x2", "0..3">;
defm : MmaSparseForms<MmaSlots<".m16n8k16", "", ".f32", ".bf16">,
                      "bf16x2", "0..3">;
defm : MmaSparseForms<MmaSlots<".m16n8k32", "", ".f32", ".bf16">,
                      "bf16x2", "0..1">;
defm : MmaSparseForms<MmaSlots<".m16n8k8", "", ".f32", ".tf32">,
                      "tf32", "0..3">;
defm : MmaSparseForms<MmaSlots<".m16n8k16", "", ".f32", ".tf32">,
                      "tf32", "0..1">;
defm : MmaSparseForms<MmaSlots<".m16n8k32", ".satfinite?", ".s32",
                               "MatrixInt8Type">, "b32", "0..1">;
defm : MmaSparseForms<MmaSlots<".m16n8k64", ".satfinite?", ".s32",
                               "MatrixInt8Type">, "b32", "0">;
defm : MmaSparseForms<MmaSlots<".m16n8k64", ".satfinite?", ".s32",
                               "MatrixInt4Type">, "nopred b32", "0..1">;
defm : MmaSparseForms<MmaSlots<".m16n8k128", ".satfinite?", ".s32",
                               "MatrixInt4Type">, "nopred b32", "0">;

def : Form<MmaSp,
           ".sp " # MmaSlots<".m16n8k64", "", ".f32", "MatrixFloat8Type">.text,
           SparseWarpProduct<"b32", "0">.text, "8.4 sm_89">,
      Does<[Convergent, Volatile]>;
def : MmaOrderedForm<MmaSlots<".m16n8k64", "kind=MmaKind?",
                              "MatrixAccumulatorType", "MatrixFloat8Type">,
                     SparseWarpProduct<"b32", "0">.text, "8.5 sm_89",
                     [MmaSameAccumulators, Needs<".f16", MmaOnSm120>,
                      Needs<"MmaKind", MatrixOnBlackwell>,
                      Needs<".kind::mxf4|.kind::mxf4nvf4", MmaSparseMxf4>]>,
      Deviates<"ptxas takes any '.kind' here, and '.f16' without one.">;
def : MmaOrderedForm<MmaSlots<".m16n8k64", "kind=.kind::f8f6f4",
                              "MatrixAccumulatorType", "MatrixNarrowFloatType">,
                     SparseWarpProduct<"b32", "0", "8">.text, MmaOnSm120,
                     [MmaSameAccumulators]>;
def : MmaOrderedForm<MmaMxf8Slots<".m16n8k64">,
                     MmaScaled<SparseWarpProduct<"raw32", "0", "8">.text>.text,
                     MmaOnSm120, MmaSelectorRules>;
foreach slots = [MmaMxf4Slots<".m16n8k128">, MmaNvf4Slots<".m16n8k128">] in
  def : MmaOrderedForm<slots,
                       MmaScaled<SparseWarpProduct<"raw32", "0">.text>.text,
                       MmaSparseMxf4, MmaSelectorRules>;

//===----------------------------------------------------------------------===//
// ldmatrix, stmatrix and movmatrix
//===----------------------------------------------------------------------===//

def MatrixCount : Group<".x1 .x2 .x4">;
def MatrixPackedFormat : Group<".b6x16_p32 .b4x16_p64">;
// The format of the destination comes first.
def MatrixFormats : OrderedGroup<".b8x16 MatrixPackedFormat">;

let effects = [Convergent, Volatile], rules = [WideAddress<"p", "space">] in {
  defvar oneEach = "out r: {exact b32 * num(num)}, p: read narrow [space]";
  defvar twoEach =
      "out r: {exact b32 * (2 * num(num))}, p: read narrow [space]";
  def : Form<Ldmatrix, [{.sync .aligned shape=.m8n8 num=MatrixCount .trans?
                         space=SharedCta? dtype=.b16}],
             oneEach, "6.5 sm_75">;
  def : Form<Ldmatrix, [{.sync .aligned shape=.m16n16 num=.x1|.x2 .trans
                         space=SharedCta? dtype=.b8}],
             twoEach, MatrixOnBlackwell>;
  def : Form<Ldmatrix, [{.sync .aligned shape=.m8n16 num=MatrixCount
                         space=SharedCta? dstfmt=.b8x16
                         srcfmt=MatrixPackedFormat}],
             oneEach, MatrixOnBlackwell>;
  def : Form<Ldmatrix, [{.sync .aligned shape=.m16n16 num=.x1|.x2 .trans
                         space=SharedCta? dstfmt=.b8x16
                         srcfmt=MatrixPackedFormat}],
             twoEach, MatrixOnBlackwell>;
  def : Form<Ldmatrix, [{.sync .aligned shape=.m8n16 num=MatrixCount
                         space=SharedCta? dtype=.s8 ctype=.s4}],
             oneEach, "9.4 sm_90a|sm_100f|sm_110f|sm_120f">;

  def : Form<Stmatrix, [{.sync .aligned shape=.m8n8 num=MatrixCount .trans?
                         space=SharedCta? dtype=.b16}],
             "p: write narrow [space], r: {exact b32 * num(num)}", "7.8 sm_90">;
  def : Form<Stmatrix, [{.sync .aligned shape=.m16n8 num=MatrixCount .trans
                         space=SharedCta? dtype=.b8}],
             "p: write narrow [space], r: {exact b32 * num(num)}",
             MatrixOnBlackwell>;
}

def : Form<Movmatrix, ".sync .aligned shape=.m8n8 .trans dtype=.b16",
           "out d: b32, a: reg b32", "7.8 sm_75">,
      Does<[Convergent, Volatile]>;
