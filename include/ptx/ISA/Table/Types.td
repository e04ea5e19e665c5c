//===- Types.td - Data types and state spaces -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

/// `kind` is an ISA::TypeKind. A type that is not declarable only appears in
/// instructions; its values live in bit-size registers.
class DataType<string text, int width, string typeKind,
               bit canDeclare = false> {
  string name = text;
  int bitWidth = width;
  string kind = typeKind;
  bit declarable = canDeclare;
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
def : DataType<"f16x2", 32, "Float", true>;
foreach name = ["texref", "samplerref", "surfref"] in
  def : DataType<name, 64, "Handle", true>;

multiclass Formats<int width, list<string> names> {
  foreach name = names in
    def : DataType<name, width, "Format">;
}

defm : Formats<1, ["b1"]>;
defm : Formats<2, ["b2", "u2", "s2"]>;
defm : Formats<4, ["b4", "u4", "s4", "e2m1"]>;
defm : Formats<6, ["e2m3", "e3m2"]>;
defm : Formats<8, ["e4m3", "e5m2", "ue8m0", "ue4m3", "ue5m3", "e2m1x2"]>;
defm : Formats<16, ["bf16", "e4m3x2", "e5m2x2", "e2m3x2", "e3m2x2", "ue8m0x2",
                    "ue5m3x2", "s2f6x2", "e2m1x4"]>;
defm : Formats<32, ["tf32", "bf16x2", "u16x2", "s16x2", "u8x4", "s8x4",
                    "e4m3x4", "e5m2x4", "e2m3x4", "e3m2x4", "e2m1p4x4",
                    "ue8m0x4"]>;
defm : Formats<64, ["f32x2"]>;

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
