//===- TensorCopy.td - Tensor copy ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Tensor copy" in {
  def CpAsyncBulkTensor
      : Instruction<"cp.async.bulk.tensor", "Starts a copy of a tensor tile">;
  def CpReduceAsyncBulkTensor
      : Instruction<"cp.reduce.async.bulk.tensor",
                    "Starts a reduction into a tensor tile">;
  def CpAsyncBulkPrefetchTensor
      : Instruction<"cp.async.bulk.prefetch.tensor",
                    "Starts a prefetch of a tensor tile into L2">;
  def ApplypriorityAsyncBulkTensor
      : Instruction<"applypriority.async.bulk.tensor",
                    "Sets the eviction priority of a tensor tile">;
  def TensormapReplace
      : Instruction<"tensormap.replace", "Changes one field of a tensor map">;
  def TensormapCpFenceproxy
      : Instruction<"tensormap.cp_fenceproxy",
                    "Copies a tensor map and publishes it">;
}

//===----------------------------------------------------------------------===//
// Addressing a tensor
//===----------------------------------------------------------------------===//

defvar TensorModePlatforms = "8.6 sm_100a|sm_110a; 8.8 sm_100f|sm_110f";

def TensorRank : Group<".1d .2d .3d .4d .5d">;
def TensorIm2col : Group<".im2col .im2col::w .im2col::w::128">;
def TensorLoadMode : Group<".tile .tile::gather4 TensorIm2col", [
  Requires<"!TensorIm2col || num(TensorRank) >= 3",
           "an im2col mode needs '.3d', '.4d' or '.5d'">,
  Needs<".im2col::w::128", TensorModePlatforms>]>;
def TensorReduceMode : Group<".tile .im2col_no_offs .im2col_no_offs::w", [
  Requires<"!(.im2col_no_offs|.im2col_no_offs::w) || num(TensorRank) >= 3",
           "an im2col mode needs '.3d', '.4d' or '.5d'">,
  Needs<".im2col_no_offs::w", "9.4 sm_107f">]>;

def TensorAddressOverride
    : Group<".override::global_address",
            [Needs<".override::global_address", "9.4 sm_107f">]>;
def TensorShapeOverride
    : Group<".override::global_dim .override::global_dim_stride", [
  Requires<"!TensorShapeOverride || .override::global_address",
           "overriding the dimensions needs '.override::global_address' too">,
  Requires<"!TensorShapeOverride || !mode || .tile",
           "overriding the dimensions needs the mode '.tile'">,
  Requires<"!.override::global_dim || .1d",
           "'.override::global_dim' needs '.1d'; use " #
           "'.override::global_dim_stride'">,
  Requires<"!.override::global_dim_stride || !.1d",
           "a '.1d' tensor has no stride; use '.override::global_dim'">]>;

/// A tensor map and a position in the tensor. `head` is the operands that give
/// the map and its address; `length` is the number of coordinates. A tensor
/// whose shape is overridden can only be accessed at its origin.
class TensorOperand<string head, string length = "num(TensorRank)"> {
  string text = "[" # head # [{,
    tensorSizeToOverride: {u8 or u16 * num(TensorRank)}
        if (TensorShapeOverride),
    tensorLowerStrideToOverride: {reg b32 * (num(TensorRank) - 1)}
        if (.override::global_dim_stride),
    tensorUpperStrideToOverride: reg b16 if (.override::global_dim_stride),
    origin: {s32 in 0 * num(TensorRank)} if (TensorShapeOverride),
    tensorCoords: {s32 * }] # length # "} if (!TensorShapeOverride)]";
}

/// A form with a TensorTile among its operands.
class TensorForm<Instruction inst, list<string> slots, list<string> pieces,
                 string since, list<Rule> extra = []>
    : CopyForm<inst, slots # ["TensorAddressOverride? TensorShapeOverride?"],
               pieces, since, extra # [
        Requires<"!isvar(tensorMap) || spaceof(tensorMap) == global",
                 "a tensor map given by name must be in '.global'; take the " #
                 "generic address of any other with 'cvta'">]>;

defvar TensorTile = TensorOperand<
    [{tensorMap: read narrow mixed [generic],
      gAddrToOverride: reg u64 if (.override::global_address)}],
    "(.tile::gather4|.tile::scatter4 ? 5 : num(TensorRank))">.text;
defvar TensorIm2colInfo = [{
  im2colInfo: {u16 * (.im2col ? num(TensorRank) - 2 : 2)}
      if (TensorIm2col && num(TensorRank) >= 3)}];
defvar TensorGatherIs2d =
    Requires<"!.tile::gather4 || .2d", "'.tile::gather4' needs '.2d'">;
defvar TensorLoadModePlatforms =
    Needs<".tile::gather4|.im2col::w", TensorModePlatforms>;

//===----------------------------------------------------------------------===//
// Copies and reductions
//===----------------------------------------------------------------------===//

let effects = [Ordering, ReadsMemory] in {
  def : TensorForm<CpAsyncBulkTensor,
                   ["TensorRank .shared::cta .global mode=TensorLoadMode?",
                    ".mbarrier::complete_tx::bytes BulkReport? CtaGroup?",
                    ".L2::cache_hint?"],
                   ["dstMem: write [shared]", TensorTile,
                    "mbar: update [shared]", TensorIm2colInfo, CopyPolicy],
                   "8.6 sm_90", [
    TensorGatherIs2d,
    Needs<".tile::gather4|.im2col::w", "8.6 sm_100">,
    Needs<"CtaGroup", TensorModePlatforms>]>;
  def : TensorForm<CpAsyncBulkTensor,
                   ["TensorRank .shared::cluster .global mode=TensorLoadMode?",
                    ".mbarrier::complete_tx::bytes BulkReport? BulkMulticast?",
                    "CtaGroup? .L2::cache_hint?"],
                   ["dstMem: write [shared::cluster]", TensorTile,
                    "mbar: update [shared::cluster]", TensorIm2colInfo,
                    BulkCtaMask, CopyPolicy],
                   "8.0 sm_90", [
    TensorGatherIs2d,
    TensorLoadModePlatforms,
    Needs<"CtaGroup", TensorModePlatforms>,
    Requires<[{!TensorShapeOverride || !BulkMulticast ||
               .multicast::cluster::32b}],
             "a multicast that overrides the dimensions needs " #
             "'.multicast::cluster::32b'">]>;
}

def : TensorForm<CpAsyncBulkTensor,
                 ["TensorRank .global .shared::cta",
                  "mode=TensorReduceMode|.tile::scatter4? .bulk_group",
                  ".L2::cache_hint?"],
                 [TensorTile, "srcMem: read [shared]", CopyPolicy], "8.0 sm_90",
                 [Requires<"!.tile::scatter4 || .2d",
                           "'.tile::scatter4' needs '.2d'">,
                  Needs<".tile::scatter4", TensorModePlatforms>]>,
      Does<[Ordering, WritesMemory]>;

def : TensorForm<CpReduceAsyncBulkTensor,
                 ["TensorRank .global .shared::cta",
                  ".add|.min|.max|.inc|.dec|BoolOperation",
                  "mode=TensorReduceMode? .bulk_group .L2::cache_hint?"],
                 [TensorTile, "srcMem: read [shared]", CopyPolicy],
                 "8.0 sm_90">,
      Does<[Ordering, ReadsMemory, WritesMemory]>;

//===----------------------------------------------------------------------===//
// Cache control
//===----------------------------------------------------------------------===//

let effects = [Volatile] in {
  def : TensorForm<CpAsyncBulkPrefetchTensor,
                   ["TensorRank .L2 .global mode=TensorLoadMode?",
                    ".L2::cache_hint|BulkEvictLast?"],
                   [TensorTile, TensorIm2colInfo, CopyPolicy], "8.0 sm_90",
                   [TensorGatherIs2d, TensorLoadModePlatforms]>;
  def : TensorForm<ApplypriorityAsyncBulkTensor,
                   ["TensorRank .global? .bulk_group mode=TensorLoadMode?",
                    ".L2::evict_normal"],
                   [TensorTile, TensorIm2colInfo], "9.4 sm_107f">,
        Deviates<"'.tile::gather4' is accepted with any number of dimensions.">;
}

//===----------------------------------------------------------------------===//
// Tensor maps
//===----------------------------------------------------------------------===//

defvar TensormapSince86 =
    "8.6 sm_100a|sm_110a|sm_120a; 8.8 sm_100f|sm_110f|sm_120f";
defvar TensormapSince87 =
    "8.7 sm_100a|sm_110a|sm_120a; 8.8 sm_100f|sm_110f|sm_120f";

class TensormapField<string fields, string type, string values,
                     list<Rule> extra = []>
    : Form<TensormapReplace,
           ".tile " # fields # " space=.global|.shared::cta? .b1024 " # type,
           "addr: update narrow [space], " # values,
           !strconcat("8.3 sm_90a; ", TensormapSince86),
           extra # [WideAddress<"addr">]>;

def : TensormapField<".global_address", ".b64", "new_val: b64">;
def : TensormapField<".rank", ".b32", "new_val: b32">;
def : TensormapField<".box_dim|.global_dim|.element_stride", ".b32",
                     "ord: imm u32 in 0..4, new_val: u32">;
def : TensormapField<".global_stride", ".b64",
                     "ord: imm u32 in 0..4, new_val: b64">;
def : TensormapField<".elemtype", ".b32", "new_val: imm u32 in 0..15",
                     [Needs<"value(new_val) >= 13", TensormapSince87,
                            "a sub-byte element type">]>;
def : TensormapField<".interleave_layout", ".b32", "new_val: imm u32 in 0..2">;
def : TensormapField<".swizzle_mode", ".b32", "new_val: imm u32 in 0..4",
                     [Needs<"value(new_val) == 4", "8.8 sm_103a|sm_107a",
                            "96-byte swizzling">]>;
def : TensormapField<".swizzle_atomicity", ".b32", "new_val: imm u32 in 0..3",
                     [Needs<".swizzle_atomicity", TensormapSince86>]>;
def : TensormapField<".fill_mode", ".b32", "new_val: imm u32 in 0..1">;

def : Form<TensormapCpFenceproxy,
           [{.global .shared::cta .tensormap::generic .release Scope .sync
             .aligned}],
           [{dst: write narrow [global], src: read [shared],
             size: imm u32 in 128}],
           "8.3 sm_90">,
      Does<[Ordering, Convergent]>;
