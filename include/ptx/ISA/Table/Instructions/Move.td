//===- Move.td - Data movement --------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Data movement" in {
  def Mov
      : Instruction<"mov",
                    "Copies, packs or unpacks a value, or takes an address">;
  def Shfl
      : Instruction<"shfl",
                    "Exchanges values within a warp, without synchronizing">;
  def ShflSync : Instruction<"shfl.sync", "Exchanges values within a warp"> {
    let stem = "shfl";
  }
  def Prmt : Instruction<"prmt", "Picks four bytes out of eight">;
  def Isspacep
      : Instruction<"isspacep",
                    "Tests which state space a generic address lies in">;
  def Cvta
      : Instruction<"cvta",
                    "Converts an address to or from the generic space">;
  def Mapa
      : Instruction<"mapa",
                    "Maps a shared address to another block of the cluster">;
  def Getctarank
      : Instruction<"getctarank",
                    "The rank of the block that owns a shared address">;
  def Spcompress
      : Instruction<"spcompress",
                    "Compresses values to a structured sparse form">;
  def Spdecompress
      : Instruction<"spdecompress",
                    "Expands values from a structured sparse form">;
}

//===----------------------------------------------------------------------===//
// mov
//===----------------------------------------------------------------------===//

def MovBitType : Group<"BitType .b128", [Needs<".b128", "8.3 sm_70">]>;
def VectorFits128Bits
    : Requires<"num(vec) * bits(t) <= 128", "a vector has at most 128 bits">;

defvar movesHandle = "(typeof(a) == .texref|.samplerref|.surfref)";
def : Form<Mov, "t=MovBitType|IntType", "out d: t, a: sreg symbol t", "1.0", [
  Requires<movesHandle # " ? bits(t) == 64 : 1",
           "the handle of a texture, sampler or surface has 64 bits">,
  Needs<movesHandle, "3.1 sm_20", "a handle in a register">
]>, Is<"Copy">;
def : Form<Mov, "t=.f32|.f64", "out d: t, a: t">, Is<"Copy">;
def : Form<Mov, "t=.pred", "out d: t, a: sreg t">, Is<"Copy">;

def : Form<Mov, "vec=.v2|.v4 t=BitType|IntType|.f32|.f64",
           "out d: {sink t * num(vec)}, a: {sreg t * num(vec)}", "1.0",
           [VectorFits128Bits]>,
      Deviates<"The manual shows vector moves only in examples.">, Is<"Copy">;
def : Form<Mov, "vec=.v2|.v4 t=BitType|IntType|.f32|.f64",
           "out d: {sink t * num(vec)}, a: sreg symbol t", "1.0",
           [VectorFits128Bits]>,
      Deviates<"ptxas takes a scalar as the source of a vector move.">;

// Packing and unpacking. The first element is the least significant.
foreach parts = [2, 4] in {
  defvar types = !if(!eq(parts, 2), "t=MovBitType", "t=.b32|.b64|.b128");
  defvar elements = "bitsize(bits(t) / " # parts # ") * " # parts;
  defvar rules = !if(!eq(parts, 2), []<Rule>, [Needs<".b128", "8.3 sm_70">]);
  def : Form<Mov, types, "out d: t, a: {sreg " # elements # "}", "1.0", rules>;
  def : Form<Mov, types, "out d: {sink " # elements # "}, a: sreg symbol t",
             "1.0", rules>;
}

//===----------------------------------------------------------------------===//
// Shuffles and permutations
//===----------------------------------------------------------------------===//

def ShflMode : Group<".up .down .bfly .idx">;
def PrmtMode : Group<".f4e .b4e .rc8 .ecl .ecr .rc16">;

let effects = [Convergent, Volatile] in {
  defvar operands = "out d: t | out p?: sink pred, a: t, b: b32, c: b32";
  def : Form<Shfl, "mode=ShflMode t=.b32", operands, "3.0 sm_30",
             [Removed<".b32", "6.4 sm_70", "use 'shfl.sync'">]>;
  def : Form<ShflSync, ".sync mode=ShflMode t=.b32",
             operands # ", membermask: u32", "6.0 sm_30">;
}

def : Form<Prmt, "t=.b32 mode=PrmtMode?", "out d: t, a: t, b: t, c: t",
           "2.0 sm_20">;

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

/// The state spaces that have a window in the generic space.
def WindowSpace
    : Group<".const .global .local SharedSpace .param .param::entry",
            [Needs<".const", "3.1">, Needs<".param", "7.7 sm_70">,
             Needs<".param::entry", "8.3 sm_70">]>;

def : Synonym<"shared::cta", "shared", [Isspacep, Cvta]>;

def : Form<Isspacep, "space=WindowSpace", "out p: pred, a: u64 or u32",
           "2.0 sm_20">;

defvar convertsWholeAddress =
    Requires<"t == .u64 || addresssize != 64",
             "under '.address_size 64', 'cvta' needs '.u64'">;
def : Form<Cvta, "space=WindowSpace t=AddressType", "out p: t, a: symbol t",
           "2.0 sm_20",
           [Requires<[{!isvar(a) ||
                       spaceof(a) == (.shared::cluster ? shared : space)}],
                     "the variable must be in the instruction's state space">,
            convertsWholeAddress]>;
def : Form<Cvta, "^.to space=WindowSpace t=AddressType", "out p: t, a: t",
           "2.0 sm_20", [convertsWholeAddress]>;

defvar mapsSharedVariable = Requires<"!isvar(a) || spaceof(a) == shared",
                                     "the variable must be in '.shared'">;
def : Form<Mapa, "space=.shared::cluster? t=AddressType",
           "out d: t, a: symbol t, b: u32", "7.8 sm_90", [mapsSharedVariable]>;
def : Form<Getctarank, "space=.shared::cluster? t=AddressType",
           "out d: u32, a: symbol t", "7.8 sm_90", [mapsSharedVariable]>;

//===----------------------------------------------------------------------===//
// Structured sparsity
//===----------------------------------------------------------------------===//

def SparseRepeat : Group<".x1 .x2 .x4 .x8 .x16 .x32 .x64">;
def SpdecompressFactor
    : Group<[{.sp::1:2 .sp::1:4 .sp::1:8 .sp::1:16 .sp::2:4 .sp::2:8 .sp::2:16
              .sp::4:8 .sp::4:16}]>;

def : Form<Spcompress, [{elemsize=.b8|.b16 idxsize=.b2|.b4
                         spfactor=.sp::2:4 repeat=SparseRepeat}],
           [{out mdata: {nopred b32 * ((num(repeat) * bits(idxsize) - 1) /
                                       bits(elemsize) + 1)},
             out cdata: {nopred b32 * num(repeat)},
             data: {nopred b32 * (2 * num(repeat))},
             spdesc: reg b32}], "9.4 sm_107a">;

/// The number of registers that `count` fields of `type` per repeat fill.
class SparseLength<string count, string type> {
  string n = "((" # count # " * bits(" # type # ") * num(repeat) + 31) / 32)";
}

defvar denseLength = SparseLength<"n(spfactor)", "elemsize">.n;
defvar indexLength = SparseLength<"m(spfactor)", "idxsize">.n;
defvar sparseLength = SparseLength<"m(spfactor)", "elemsize">.n;
def : Form<Spdecompress, [{elemsize=.b8|.b16 idxsize=.b2|.b4
                           spfactor=SpdecompressFactor repeat=SparseRepeat}],
           !strconcat("out data: {nopred b32 * ", denseLength, "}, ",
                      "mdata: {nopred reg b32 * ", indexLength, "}, ",
                      "cdata: {nopred reg b32 * ", sparseLength, "}"),
           "9.4 sm_107a", [
  Requires<"m(spfactor) * bits(elemsize) <= 32",
           "'.sp::4:8' and '.sp::4:16' need '.b8' elements">,
  Requires<"idxsize == .b4 || n(spfactor) <= 4",
           "groups of more than 4 elements need '.b4' indices">,
  Requires<"n(spfactor) * bits(elemsize) * num(repeat) >= 32",
           "the result must fill a register; raise the repeat count">,
  Requires<denseLength # " <= 128",
           "the result may have 128 registers; lower the repeat count">,
  Requires<!interleave([denseLength, indexLength, sparseLength], " + ") #
           " <= 253",
           "the operands may have 253 registers in all; lower the repeat count">
]>;
