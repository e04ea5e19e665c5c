//===- Surface.td - Surface -----------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Surface" in {
  def Suld : Instruction<"suld", "Loads from a surface">;
  def Sust : Instruction<"sust", "Stores to a surface">;
  def Sured : Instruction<"sured", "Reduces into a surface">;
  def Suq : Instruction<"suq", "Queries a surface">;
}

def SurfaceClamp : Group<".trap .clamp .zero",
                         [Needs<".clamp|.zero", "2.0">]>;
def SurfaceGeometry : Group<".1d .2d .3d .a1d .a2d",
                            [Needs<".3d|.a1d|.a2d", "3.0 sm_20">]>;
def SurfaceVector : Group<".v2 .v4", [
  Requires<"num(vec) * bits(t) <= 128", "'.v4' needs a type of 32 bits or less">
]>;
def SurfaceCacheSince : Needs<"cop", "2.0 sm_20">;
def SurfaceLoadCache : Group<".ca .cg .cs .cv", [SurfaceCacheSince]>;
def SurfaceStoreCache : Group<".wb .cg .cs .wt", [SurfaceCacheSince]>;

defvar LongerCoordinates = "ptxas also takes longer vectors of coordinates.";
defvar SurfaceElement = [{[a: surfref,
                           b: {bare s32 * (.1d ? 1 : .2d|.a1d ? 2 : 4)
                               or (.3d|.a2d ? 4 : 2) or 4} ] }];

defvar SurfaceRules = [
  IndirectHandle,
  Requires<"braced(b) || !isimm(b)", "write a literal coordinate in braces">
];

def SurfaceMayTrap : When<".trap", Volatile>;

def : Form<Suld, [{^mode=.b geom=SurfaceGeometry cop=SurfaceLoadCache?
                   vec=SurfaceVector? t=.b8|BitType clamp=SurfaceClamp}],
           !strconcat("out d: {bare wide sink t * num(vec)}, ", SurfaceElement),
           "1.5", SurfaceRules # [
  Requires<"vec || !issink(d)", "'_' may only stand in a vector">]>,
      Does<[ReadsMemory, SurfaceMayTrap]>, Deviates<LongerCoordinates>;

class SustForm<string vector, string value>
    : Form<Sust,
           "^mode=.b|.p geom=SurfaceGeometry cop=SurfaceStoreCache? " # vector
               # " t=.b8|BitType clamp=SurfaceClamp",
           SurfaceElement # ", c: " # value, "1.5", SurfaceRules # [
  Needs<".p", "2.0 sm_20">,
  Needs<".p && .a1d|.a2d", "4.1 sm_30">,
  Requires<"!.p || .b32", "'.p' needs the type '.b32'">]>,
      Does<[WritesMemory, SurfaceMayTrap]>;

def : SustForm<"vec=SurfaceVector?", "{bare wide t * num(vec)}">,
      Deviates<"The manual has neither arrays nor cache operations with .p.">;
def : SustForm<"vec=SurfaceVector", "imm t">,
      Deviates<"ptxas takes one literal in place of the vector.">;
def : SustForm<"", "{wide t * 2 or 4}">,
      Deviates<"ptxas takes a vector without .v2 or .v4.">;

class SuredForm<string mode, string operations, string types,
                string since = "2.0 sm_20">
    : Form<Sured,
           "^mode=" # mode # " op=" # operations # " geom=.1d|.2d|.3d t="
               # types # " clamp=SurfaceClamp",
           "[a: surfref, b: {bare s32 * (.3d ? 4 : num(geom)) "
               # "or (.3d ? 4 : 2) or 4}], c: wide t",
           since, SurfaceRules # [Needs<".3d", "3.0">]>,
      Does<[ReadsMemory, WritesMemory, Volatile]>, Deviates<LongerCoordinates>;

def : SuredForm<".b", ".add", "Int32Type|.u64">;
def : SuredForm<".b", ".min|.max", "Int32Type">;
def : SuredForm<".b", ".min|.max", "Int64Type", "8.1 sm_50">;
def : SuredForm<".b", ".and|.or", ".b32">;
def : SuredForm<".p", ".add|.min|.max|.and|.or", ".b32">;
def : SuredForm<".p", ".min|.max", ".b64", "8.1 sm_50">;

def : Form<Suq, "query=ImageQuery t=.b32", "out d: t, [a: surfref]",
           "1.5", [IndirectHandle]>, Does<[ReadsMemory]>;
