//===- Multimem.td - Multimem ---------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Multimem" in {
  def MultimemLdReduce
      : Instruction<"multimem.ld_reduce",
                    "Loads all copies of a location and reduces them">;
  def MultimemSt
      : Instruction<"multimem.st", "Stores to all copies of a location">;
  def MultimemRed
      : Instruction<"multimem.red", "Reduces into all copies of a location">;
  def MultimemStAsync
      : Instruction<"multimem.st.async",
                    "Stores asynchronously to all copies of a location">;
  def MultimemRedAsync
      : Instruction<"multimem.red.async",
                    "Reduces asynchronously into all copies of a location">;
}

//===----------------------------------------------------------------------===//
// Loads, stores and reductions
//===----------------------------------------------------------------------===//

defvar MultimemFp8Platforms =
    "8.6 sm_100a|sm_110a|sm_120a|sm_121a; 8.8 sm_100f|sm_110f";

def MultimemHalfType : Group<"HalfType BrainType">;
def MultimemFp8Type : Group<".e5m2 .e5m2x2 .e5m2x4 .e4m3 .e4m3x2 .e4m3x4",
                            [Needs<"MultimemFp8Type", MultimemFp8Platforms>]>;
def MultimemVector : Group<".v2 .v4 .v8", [
  Requires<"bits(t) * num(vec) >= 32",
           "the access must be at least 32 bits wide; use a longer vector">,
  Requires<"bits(t) * num(vec) <= 128",
           "the access must be at most 128 bits wide; use a shorter vector">]>;

/// `orders` lists the memory orders; all but `.weak` go with a scope.
class MultimemAccess<Instruction inst, string orders, string slots,
                     string operands, list<Rule> extra = []>
    : Form<inst, "sem=" # orders # "? Scope? space=.global? " # slots, operands,
           "8.1 sm_90", extra # [
      Requires<"!sem || .weak || Scope",
               "a memory order other than '.weak' needs a scope">,
      Requires<"!Scope || (sem && !.weak)",
               "a scope needs a memory order such as '.relaxed'">]>,
      Does<[When<".relaxed", Volatile>, When<".acquire|.release", Ordering>]>;

class MultimemLoad<string slots, string shape, list<Rule> extra = []>
    : MultimemAccess<MultimemLdReduce, ".weak|.relaxed|.acquire", slots,
                     "out d: " # shape # ", a: read narrow [space]", extra>;
class MultimemStore<string slots, string shape>
    : MultimemAccess<MultimemSt, ".weak|.relaxed|.release", slots,
                     "a: write narrow [space], b: " # shape>;
class MultimemReduce<string slots, string shape>
    : MultimemAccess<MultimemRed, ".relaxed|.release", slots,
                     "a: update [space], b: " # shape, [WideAddress<"a">]> {
  // Without a memory order it is relaxed.
  let effects = [Volatile, When<".release", Ordering>];
}

foreach reduction = [".add t=.u32|.s32|.u64", ".min|.max t=Int32Type|Int64Type",
                     "BoolOperation t=.b32|.b64"] in {
  def : MultimemLoad<reduction, "t">;
  def : MultimemReduce<reduction, "t">;
}
def : MultimemStore<"t=.b32|.b64|Int32Type|Int64Type", "t">;

defvar MultimemOnlySums =
    Requires<"!(.acc::f32|.acc::f16) || .add",
             "only '.add' takes an accumulator precision">;
defvar MultimemResults = "{bare sink t * num(vec)}";
// 8-bit floats may be in any register of the right width.
defvar MultimemFp8Results = "{bare sink bitsize(bits(t)) * num(vec)}";

def : MultimemLoad<".add vec=MultimemVector? t=.f32", MultimemResults>;
def : MultimemLoad<".add t=.f64", "{bare t * 1}">;
def : MultimemLoad<
    ".add|.min|.max .acc::f32? vec=MultimemVector? t=MultimemHalfType",
    MultimemResults, [MultimemOnlySums, Needs<".acc::f32", "8.2">]>;
def : MultimemLoad<
    ".add|.min|.max .acc::f16? vec=MultimemVector? t=MultimemFp8Type",
    MultimemFp8Results, [MultimemOnlySums]>;

def : MultimemStore<"vec=MultimemVector? t=.f32|MultimemHalfType",
                    "{bare t * num(vec)}">;
def : MultimemStore<"t=.f64", "{bare t * 1}">;
def : MultimemStore<"vec=MultimemVector? t=MultimemFp8Type",
                    "{bare bitsize(bits(t)) * num(vec)}">;

def : MultimemReduce<".add t=.f16x2|.bf16x2|.f32|.f64", "t">;
def : MultimemReduce<".add vec=MultimemVector t=.f32|MultimemHalfType",
                     "{t * num(vec)}">;
def : MultimemReduce<".min|.max vec=MultimemVector t=MultimemHalfType",
                     "{t * num(vec)}">,
      Deviates<"The manual has no floating-point '.min' or '.max'.">;

//===----------------------------------------------------------------------===//
// Asynchronous operations
//===----------------------------------------------------------------------===//

let effects = [Ordering] in {
  def : Form<MultimemStAsync,
             [{.release .gpu|.sys space=.global?
               t=ByteType|BitType|IntType|.f32|.f64}],
             "a: write narrow [space], b: wide t", "9.3 sm_100",
             [WideAddress<"a">]>;
  def : Form<MultimemRedAsync,
             ".release .gpu|.sys space=.global? .add t=.u32|.s32|.u64",
             "a: update narrow [space], b: t", "9.3 sm_100",
             [WideAddress<"a">]>;
}
