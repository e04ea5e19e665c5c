//===- Types.td - Data types and state spaces -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

/// How a number is encoded. It applies to the types whose `element` is `name`.
/// The fields are those of ISA::NumberFormat.
class NumberFormat<string text, string formatKind> {
  string name = text;
  string kind = formatKind;
  int integerWidth = 0;
  int exponentWidth = 0;
  int fractionWidth = 0;
  int padding = 0;
  bit hasInfinity = false;
  bit hasNaN = false;
}

class IntegerFormat<string text, string formatKind, int width>
    : NumberFormat<text, formatKind> {
  let integerWidth = width;
}

class FloatFormat<string text, int exponent, int fraction>
    : NumberFormat<text, "Float"> {
  let exponentWidth = exponent;
  let fractionWidth = fraction;
}

def : IntegerFormat<"pred", "Unsigned", 1>;
foreach width = [1, 2, 4, 8, 16, 32, 64] in {
  def : IntegerFormat<"b" # width, "Unsigned", width>;
  def : IntegerFormat<"u" # width, "Unsigned", width>;
  def : IntegerFormat<"s" # width, "Signed", width>;
}
let hasInfinity = true, hasNaN = true in {
  def : FloatFormat<"f64", 11, 52>;
  def : FloatFormat<"f32", 8, 23>;
  let padding = 13 in
  def : FloatFormat<"tf32", 8, 10>;
  def : FloatFormat<"f16", 5, 10>;
  def : FloatFormat<"bf16", 8, 7>;
  def : FloatFormat<"e5m2", 5, 2>;
}
let hasNaN = true in
def : FloatFormat<"e4m3", 4, 3>;
def : FloatFormat<"e3m2", 3, 2>;
def : FloatFormat<"e2m3", 2, 3>;
foreach name = ["e2m1", "e2m1p4"] in
  def : FloatFormat<name, 2, 1>;

/// `kind` is an ISA::TypeKind. A type that is not declarable only appears in
/// instructions; its values live in bit-size registers.
class DataType<string text, int width, string typeKind,
               bit canDeclare = false> {
  string name = text;
  int bitWidth = width;
  string kind = typeKind;
  bit declarable = canDeclare;
  /// A packed type holds `count` elements, evenly spaced from the low end.
  string element = text;
  int count = 1;
}

def : DataType<"pred", 1, "Predicate", true>;
foreach width = [8, 16, 32, 64, 128] in
  def : DataType<"b" # width, width, "Bits", true>;
foreach width = [8, 16, 32, 64] in {
  def : DataType<"u" # width, width, "Unsigned", true>;
  def : DataType<"s" # width, width, "Signed", true>;
}
foreach width = [16, 32, 64] in
  def : DataType<"f" # width, width, "Float", true>;
let element = "f16", count = 2 in
def : DataType<"f16x2", 32, "Float", true>;
foreach name = ["texref", "samplerref", "surfref"] in
  def : DataType<name, 64, "Handle", true>;

multiclass Formats<int width, list<string> names> {
  foreach name = names in
    def : DataType<name, width, "Format">;
}

multiclass Packed<int width, int lanes, list<string> elements> {
  foreach name = elements in
    let element = name, count = lanes in
    def : DataType<name # "x" # lanes, width, "Format">;
}

defm : Formats<1, ["b1"]>;
defm : Formats<2, ["b2", "u2", "s2"]>;
defm : Formats<4, ["b4", "u4", "s4", "e2m1"]>;
defm : Formats<6, ["e2m3", "e3m2"]>;
defm : Formats<8, ["e4m3", "e5m2", "ue8m0", "ue4m3", "ue5m3"]>;
defm : Packed<8, 2, ["e2m1"]>;
defm : Formats<16, ["bf16"]>;
defm : Packed<16, 2, ["e4m3", "e5m2", "e2m3", "e3m2", "ue8m0", "ue5m3",
                      "s2f6"]>;
defm : Packed<16, 4, ["e2m1"]>;
defm : Formats<32, ["tf32"]>;
defm : Packed<32, 2, ["bf16", "u16", "s16"]>;
defm : Packed<32, 4, ["u8", "s8", "e4m3", "e5m2", "e2m3", "e3m2", "e2m1p4",
                      "ue8m0"]>;
defm : Packed<64, 2, ["f32"]>;

// Never modifiers: operands of these types take bit-size registers only.
foreach width = [8, 16, 32, 64] in
  def : DataType<"raw" # width, width, "Format">;

/// A modifier that names the ISA::StateSpace `space`.
class SpaceName<string text, string stateSpace> {
  string name = text;
  string space = stateSpace;
}

def : SpaceName<"generic", "Generic">;
def : SpaceName<"global", "Global">;
def : SpaceName<"shared", "Shared">;
def : SpaceName<"shared::cta", "Shared">;
def : SpaceName<"shared::cluster", "SharedCluster">;
def : SpaceName<"const", "Const">;
def : SpaceName<"local", "Local">;
def : SpaceName<"param", "Param">;
def : SpaceName<"param::entry", "Param">;
def : SpaceName<"param::func", "Param">;
def : SpaceName<"tmem", "Tensor">;
