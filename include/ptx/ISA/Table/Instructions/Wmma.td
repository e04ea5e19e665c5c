//===- Wmma.td - Warp matrices with opaque fragments ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warp matrices with opaque fragments" in {
  def WmmaLoad : Instruction<"wmma.load", "Loads a matrix fragment">;
  def WmmaStore : Instruction<"wmma.store", "Stores a matrix fragment">;
  def WmmaMma
      : Instruction<"wmma.mma", "Multiplies and accumulates matrix fragments">;
}

// A warp has 32 lanes, so each 32-bit register of a fragment holds 1024 bits of
// the matrix. Mma.td counts its fragments in the same way.
class WarpFragment<string register, string matrixBits> {
  string text = "{exact " # register # " * (" # matrixBits # " / 1024)}";
}
class WarpMatrixA<string register, string width = "bits(atype)">
    : WarpFragment<register, "m(shape) * k(shape) * " # width>;
class WarpMatrixB<string register, string width = "bits(btype)">
    : WarpFragment<register, "k(shape) * n(shape) * " # width>;
/// The matrix C or D, whose elements have the type in the slot `type`.
class WarpAccumulator<string type, string words = "">
    : WarpFragment<words # "(" # type # " == .f16 ? f16x2 : " # type # ")",
                   "m(shape) * n(shape) * bits(" # type # ")">;

def MatrixAccumulatorType : Group<".f16 .f32">;
def MatrixInt8Type : Group<".s8 .u8">;
def MatrixInt4Type : Group<".s4 .u4">;
def MatrixBitOperation : Group<".xor .and", [Needs<".and", "7.1 sm_80">]>;
// The operation comes before the count.
def MatrixBitSteps : OrderedGroup<"MatrixBitOperation .popc">;

def WmmaShape : Group<".m16n16k16 .m8n32k16 .m32n8k16",
                      [Needs<".m8n32k16|.m32n8k16", "6.1">]>;
def WmmaSpace : Group<".global SharedCta", [WideAddress<"p">]>;
def WmmaAligned : Group<".aligned", [
  Needs<".aligned", "6.3">,
  Removed<"!.aligned", "6.3", "add '.aligned'">]>;

//===----------------------------------------------------------------------===//
// wmma.load and wmma.store
//===----------------------------------------------------------------------===//

/// Loads of the matrix `x`, which is A or B and has `size` elements. Types
/// narrower than a byte come only in `packedLayout`.
multiclass WmmaLoadFactor<string x, string size, string packedLayout> {
  defvar head = "^." # x # " .sync ";
  defvar type = " space=WmmaSpace? " # x # "type=";
  defvar matrixBits = size # " * bits(" # x # "type)";
  defvar source = ", p: read narrow [space], stride?: u32";

  // An '.f16' fragment has the same length in every shape.
  def : Form<WmmaLoad,
             head # "WmmaAligned? layout=Layout shape=WmmaShape" # type #
                 ".f16",
             "out r: {exact nopred f16x2 * 8}" # source, "6.0 sm_70">;
  def : Form<WmmaLoad,
             head # ".aligned layout=Layout shape=.m8n8k4" # type # ".f64",
             "out r: {exact f64 * 1}" # source, "7.0 sm_80">;

  foreach row = [
    // Layout      Shape         Type              Register  Since
    ["Layout",     "WmmaShape",  "MatrixInt8Type", "u32",    "6.3 sm_72"],
    ["Layout",     "WmmaShape",  ".bf16",          "bf16x2", "7.0 sm_80"],
    ["Layout",     ".m16n16k8",  ".tf32",          "tf32",   "7.0 sm_80"],
    [packedLayout, ".m8n8k32",   "MatrixInt4Type", "b32",    "6.3 sm_75"],
    [packedLayout, ".m8n8k128",  ".b1",            "b32",    "6.3 sm_75"]
  ] in
    def : Form<WmmaLoad,
               head # ".aligned layout=" # row[0] # " shape=" # row[1] # type #
                   row[2],
               "out r: " # WarpFragment<"nopred " # row[3], matrixBits>.text #
                   source,
               row[4]>;
}

/// The load and the store of an accumulator.
multiclass WmmaMoveAccumulator<string shape, string type, string since,
                               string aligned = ".aligned"> {
  defvar slots = " .sync " # aligned # " layout=Layout shape=" # shape #
                 " space=WmmaSpace? ";
  defvar isDouble = !eq(type, ".f64");
  defvar c = !if(isDouble, "{exact f64 * 2}",
                 WarpAccumulator<"ctype", "nopred ">.text);
  defvar d = !if(isDouble, "{exact f64 * 2}",
                 WarpAccumulator<"dtype", "nopred ">.text);
  def : Form<WmmaLoad, "^.c" # slots # "ctype=" # type,
             "out r: " # c # ", p: read narrow [space], stride?: u32",
             since>;
  def : Form<WmmaStore, "^.d" # slots # "dtype=" # type,
             "p: write narrow [space], r: " # d # ", stride?: u32", since>;
}

let effects = [Convergent, Volatile] in {
  defm : WmmaLoadFactor<"a", "m(shape) * k(shape)", ".row">;
  defm : WmmaLoadFactor<"b", "k(shape) * n(shape)", ".col">;

  defm : WmmaMoveAccumulator<"WmmaShape", "MatrixAccumulatorType", "6.0 sm_70",
                             "WmmaAligned?">;
  defm : WmmaMoveAccumulator<"WmmaShape", ".s32", "6.3 sm_72">;
  defm : WmmaMoveAccumulator<".m16n16k8", ".f32", "7.0 sm_80">;
  defm : WmmaMoveAccumulator<".m8n8k4", ".f64", "7.0 sm_80">;
  let deviation = "ptxas also takes '.f32' with these shapes." in
  defm : WmmaMoveAccumulator<".m8n8k32|.m8n8k128", ".s32|.f32", "6.3 sm_75">;
}

//===----------------------------------------------------------------------===//
// wmma.mma
//===----------------------------------------------------------------------===//

/// The operands of a product whose factors are held in `a` and `b`.
class WarpProduct<string a, string b> {
  string text = "out d: " # WarpAccumulator<"dtype">.text # ", a: " #
                a # ", b: " # b # ", c: " # WarpAccumulator<"ctype">.text;
}
/// The same for dense factors in registers of the type `register`.
class DenseWarpProduct<string register>
    : WarpProduct<WarpMatrixA<register>.text, WarpMatrixB<register>.text>;

def WmmaSameFactors
    : Requires<"atype == btype", "A and B must have the same type">;

let effects = [Convergent, Volatile] in {
  def : Form<WmmaMma, [{.sync WmmaAligned? alayout=Layout blayout=Layout
                        shape=WmmaShape dtype=MatrixAccumulatorType
                        ctype=MatrixAccumulatorType .satfinite?}],
             WarpProduct<"{exact f16x2 * 8}", "{exact f16x2 * 8}">.text,
             "6.0 sm_70",
             [Removed<".satfinite", "6.5", "clamp the result instead">]>;
  def : Form<WmmaMma, [{.sync .aligned alayout=Layout blayout=Layout
                        shape=WmmaShape dtype=.s32 atype=MatrixInt8Type
                        btype=MatrixInt8Type ctype=.s32 .satfinite?}],
             DenseWarpProduct<"u32">.text, "6.3 sm_72", [WmmaSameFactors]>;
  def : Form<WmmaMma, [{.sync .aligned alayout=Layout blayout=Layout
                        shape=WmmaShape
                        dtype=.f32 atype=.bf16 btype=.bf16 ctype=.f32}],
             DenseWarpProduct<"bf16x2">.text, "7.0 sm_80">;
  def : Form<WmmaMma, [{.sync .aligned alayout=Layout blayout=Layout
                        shape=.m16n16k8
                        dtype=.f32 atype=.tf32 btype=.tf32 ctype=.f32}],
             DenseWarpProduct<"tf32">.text, "7.0 sm_80">;
  def : Form<WmmaMma, [{.sync .aligned alayout=Layout blayout=Layout
                        shape=.m8n8k4 Rounding?
                        dtype=.f64 atype=.f64 btype=.f64 ctype=.f64}],
             [{out d: {exact f64 * 2}, a: {exact f64 * 1}, b: {exact f64 * 1},
               c: {exact f64 * 2} }],
             "7.0 sm_80">;
  def : Form<WmmaMma, [{.sync .aligned alayout=.row blayout=.col
                        shape=.m8n8k32 dtype=.s32 atype=MatrixInt4Type
                        btype=MatrixInt4Type ctype=.s32 .satfinite?}],
             DenseWarpProduct<"u32">.text, "6.3 sm_75", [WmmaSameFactors]>;
  def : Form<WmmaMma, [{op=MatrixBitOperation .popc .sync .aligned
                        alayout=.row blayout=.col shape=.m8n8k128
                        dtype=.s32 atype=.b1 btype=.b1 ctype=.s32}],
             DenseWarpProduct<"u32">.text, "6.3 sm_75">;
}
