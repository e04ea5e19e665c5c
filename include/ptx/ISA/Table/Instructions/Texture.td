//===- Texture.td - Texture -----------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Texture" in {
  def Tex : Instruction<"tex", "Samples a texture">;
  def Tld4
      : Instruction<"tld4",
                    "Fetches one component of the four texels around a point">;
  def Txq : Instruction<"txq", "Queries a texture or sampler">;
  def Istypep
      : Instruction<"istypep", "Tests what kind of object a handle names">;
}

/// For every instruction whose texture or surface is the operand `a`.
def IndirectHandle : Needs<"isreg(a)", "3.1 sm_20", "a handle in a register">;

//===----------------------------------------------------------------------===//
// tex, tld4
//===----------------------------------------------------------------------===//

def TexelType : Group<".u32 .s32 .f32">;
def TexHalfType : Group<".f16 .f16x2", [Needs<"TexHalfType", "4.2 sm_53">]>;
def MipmapMode
    : Group<".base .level .grad", [Needs<"MipmapMode", "3.1 sm_20">]>;
def TexArray : Group<".a1d .a2d .acube">;
def TexCubemap : Group<".cube .acube">;

/// A lookup in texture `a`, with sampler `b`, at the coordinates `c`. `e` is an
/// offset, `f` a depth to compare with, and `p` whether the data was resident.
class TexLookup<Instruction inst, string slots, string coordinates,
                string mipmap, string offsets, string since,
                list<Rule> extraRules = []>
    : Form<inst, slots,
           "out d: {sink t * num(vec)} | out p?: pred, "
               # "[a: texref, b?: samplerref, c: " # coordinates # "]"
               # mipmap # ", e?: {s32 * " # offsets # "}, f?: f32, "
               # "scalarOffset?: s32",
           since, extraRules # [
  IndirectHandle,
  Needs<"has(b)", "1.5", "a sampler">,
  Needs<"has(b) && (isreg(a) || isreg(b))", "4.3 sm_30",
        "a handle in a register under 'texmode_independent'">,
  Needs<"has(e)", "4.3 sm_30", "an offset">,
  Needs<"has(f)", "4.3 sm_30", "a depth to compare with">,
  Needs<"has(p)", "7.1 sm_60", "a predicate result">,
  Requires<"has(b) || !independent",
           "'texmode_independent' needs a sampler after the texture">,
  Requires<"!has(b) || independent",
           "a sampler needs 'texmode_independent' in the module's target">,
  Requires<"braced(c) || !isimm(c)", "write a literal coordinate in braces">,
  Requires<"!has(scalarOffset) || !(has(e) || has(f))",
           "a scalar offset stands in place of 'e' and 'f'">,
  Requires<"!has(e) || !TexCubemap", "a cubemap takes no offset">,
  // With '.s32' coordinates, ptxas reads a lone '.b32' register as an offset.
  Requires<[{!has(f) ||
             !.3d && (ctype == .f32 || !has(e) && typeof(f) == b32)}],
           "a depth comparison needs '.f32' coordinates and no '.3d'">,
  Requires<"!TexArray || isimm(c) || (typeof(c) != f32 && typeof(c) != pred)",
           "the first coordinate is an array index: give it an integer type">]>,
      Does<[ReadsMemory]> {
  let deviation = "ptxas also takes longer coordinate and offset vectors, and "
                  "a scalar offset.";
}

/// `offsets` and `gradients` are the lengths that those vectors may have.
class TexForm<string geometry, string ctypes, string coordinates,
              string offsets, string gradients, string since,
              list<Rule> extraRules = []>
    : TexLookup<Tex,
                "^mode=MipmapMode? geom=" # geometry
                    # " vec=.v4|.v2 t=TexelType|TexHalfType ctype=" # ctypes,
                coordinates,
                ", lod: ctype if (.level)"
                    # ", dPdx: {exact nopred f32 * " # gradients
                    # "} if (.grad)"
                    # ", dPdy: {exact nopred f32 * " # gradients
                    # "} if (.grad)",
                offsets, since, extraRules # [
  Requires<".f16x2 ? .v2 : .v4",
           "'.f16x2' needs '.v2', and the other types need '.v4'">,
  Requires<"!.f16x2 || !issink(d)", "'.f16x2' takes no '_' as a result">]>;

def CubemapGradient : Needs<".grad", "4.3 sm_20", "'.grad' on a cubemap">;

// An array's coordinates start with an integer index, so they are untyped.
def : TexForm<".1d", ".s32|.f32", "{bare ctype * 1 or 2 or 4}", "1 or 2 or 4",
              "1", "1.0">;
def : TexForm<".2d", ".s32|.f32", "{ctype * 2 or 4}", "2 or 4", "2", "1.0">;
def : TexForm<".3d", ".s32|.f32", "{ctype * 4}", "4", "4", "1.0">;
def : TexForm<".a1d", ".s32|.f32", "{mixed b32 * 2 or 4}", "1 or 2 or 4",
              "1", "2.3">;
def : TexForm<".a2d", ".s32|.f32", "{mixed b32 * 4}", "2 or 4", "2", "2.3">;
def : TexForm<".cube", ".f32", "{ctype * 4}", "4", "4 or 2 or 1", "3.0",
              [CubemapGradient]>;
def : TexForm<".acube", ".f32", "{mixed b32 * 4}", "4", "4 or 2 or 1",
              "3.0 sm_20", [CubemapGradient]>;
def : TexForm<".2dms|.a2dms", ".s32", "{ctype * 4}", "2 or 4", "2", "3.2 sm_30",
              [Requires<"!.level|.grad",
                        "a multi-sample texture has only the level '.base'">]>;

class Tld4Form<string geometry, string coordinates, string since>
    : TexLookup<Tld4,
                "comp=.r|.g|.b|.a geom=" # geometry
                    # " vec=.v4 t=TexelType ctype=.f32",
                coordinates, "", "2 or 4", since>;

def : Tld4Form<".2d", "{ctype * 2 or 4}", "2.2 sm_20">;
def : Tld4Form<".cube", "{ctype * 4}", "4.3 sm_30">;
def : Tld4Form<".a2d|.acube", "{mixed b32 * 4}", "4.3 sm_30">;

//===----------------------------------------------------------------------===//
// txq, istypep
//===----------------------------------------------------------------------===//

def ImageSizeQuery : Group<".width .height .depth">;

/// What can be asked of both a texture and a surface.
def ImageQuery : Group<[{ImageSizeQuery .channel_data_type .channel_order
                         .array_size .memory_layout}], [
  Needs<".channel_data_type|.channel_order", "2.1">,
  Needs<".array_size", "4.1">,
  Needs<".memory_layout", "4.2">
]>;
def TextureQuery
    : Group<"ImageQuery .normalized_coords .num_mipmap_levels .num_samples", [
  Needs<".num_mipmap_levels", "4.1 sm_20">,
  Needs<".num_samples", "4.1 sm_30">
]>;
def SamplerQuery : Group<".filter_mode .addr_mode_0 .addr_mode_1 .addr_mode_2">;

let effects = [ReadsMemory] in {
  def : Form<Txq, "query=TextureQuery t=.b32", "out d: t, [a: texref]",
             "1.5", [IndirectHandle]>,
        Deviates<"The manual has .memory_layout only for surfaces.">;
  def : Form<Txq, "^.level query=ImageSizeQuery t=.b32",
             "out d: t, [a: texref], lod: s32", "4.3 sm_30">;
  def : Form<Txq, "query=SamplerQuery t=.b32",
             "out d: t, [a: samplerref or texref]", "1.5", [
    IndirectHandle,
    Requires<"!isvar(a) || (typeof(a) == samplerref) == independent",
             "'texmode_independent' queries a sampler, and the unified mode "
             "a texture">]>;
  def : Form<Txq, "query=.force_unnormalized_coords t=.b32",
             "out d: t, [a: samplerref]", "2.2", [IndirectHandle]>;
}

def : Form<Istypep, "t=.texref|.samplerref|.surfref", "out p: pred, a: u64",
           "4.0 sm_30">;
