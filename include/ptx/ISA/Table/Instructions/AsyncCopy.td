//===- AsyncCopy.td - Asynchronous copy -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Asynchronous copy" in {
  def CpAsync
      : Instruction<"cp.async", "Starts a copy from global to shared memory">;
  def CpAsyncCommitGroup
      : Instruction<"cp.async.commit_group",
                    "Closes a group of asynchronous copies">;
  def CpAsyncWaitGroup
      : Instruction<"cp.async.wait_group",
                    "Waits for older groups of asynchronous copies">;
  def CpAsyncWaitAll
      : Instruction<"cp.async.wait_all", "Waits for all asynchronous copies">;
  def CpAsyncBulk : Instruction<"cp.async.bulk", "Starts a bulk copy">;
  def CpReduceAsyncBulk
      : Instruction<"cp.reduce.async.bulk", "Starts a bulk reduction">;
  def CpAsyncBulkPrefetch
      : Instruction<"cp.async.bulk.prefetch",
                    "Starts a bulk prefetch into L2">;
  def MultimemCpAsyncBulk
      : Instruction<"multimem.cp.async.bulk",
                    "Starts a bulk copy to all copies of a range">;
  def MultimemCpReduceAsyncBulk
      : Instruction<"multimem.cp.reduce.async.bulk",
                    "Starts a bulk reduction into all copies of a range">;
  def CpAsyncBulkCommitGroup
      : Instruction<"cp.async.bulk.commit_group",
                    "Closes a group of bulk operations">;
  def CpAsyncBulkWaitGroup
      : Instruction<"cp.async.bulk.wait_group",
                    "Waits for older groups of bulk operations">;
  def ApplypriorityAsyncBulk
      : Instruction<"applypriority.async.bulk",
                    "Sets the eviction priority of a range">;
}

/// A form whose modifiers and operands are given in pieces, so that the long
/// rows of the copy instructions can share them.
class CopyForm<Instruction inst, list<string> slots, list<string> pieces,
               string since, list<Rule> formRules = []>
    : Form<inst, !interleave(slots, " "), !interleave(pieces, ", "), since,
           formRules>;

defvar CopyPolicy = "cache_policy: u64 if (.L2::cache_hint)";

//===----------------------------------------------------------------------===//
// Non-bulk copies
//===----------------------------------------------------------------------===//

def CopyPrefetchSize : Group<".L2::64B .L2::128B .L2::256B",
                             [Needs<"CopyPrefetchSize", "7.4">]>;

let deviation = "ptxas takes '.shared::cta' here before PTX 7.8 too." in
multiclass NonBulkCopies<string cache, string sizes> {
  defvar slots = [cache, ".shared|.shared::cta .global .L2::cache_hint?",
                  "CopyPrefetchSize?"];
  defvar copy = "dst: write [shared], src: read narrow [global], " #
                "cp_size: imm u32 in " # sizes;
  def : CopyForm<CpAsync, slots, [copy, "src_size?: u32", CopyPolicy],
                 "7.0 sm_80", [
    Needs<".L2::cache_hint", "7.4">,
    Requires<[{!isimm(src_size) ||
               (value(src_size) >= 0 && value(src_size) <= value(cp_size))}],
             "the source size must be between 0 and the copy size">]>;
  def : CopyForm<CpAsync, slots, [copy, "ignore_src: reg pred", CopyPolicy],
                 "7.5 sm_80">;
}

let effects = [Ordering] in {
  defm : NonBulkCopies<".ca", "4|8|16">;
  defm : NonBulkCopies<".cg", "16">;
  def : Form<CpAsyncCommitGroup, "", "", "7.0 sm_80">;
  def : Form<CpAsyncWaitGroup, "", "N: imm u32", "7.0 sm_80">;
  def : Form<CpAsyncWaitAll, "", "", "7.0 sm_80">;
}

//===----------------------------------------------------------------------===//
// Bulk copies
//===----------------------------------------------------------------------===//

def BulkReport : Group<[{.mbarrier::report::disabled
                         .mbarrier::report::validity::per_16bytes::80000000
                         .mbarrier::report::validity::per_16bytes::8000
                         .mbarrier::report::validity::per_16bytes::80
                         .mbarrier::report::validity::per_16bytes::8
                         .mbarrier::report::validity::per_element::ff}],
                       [Needs<"BulkReport", "9.4 sm_107f">]>;
def BulkMulticast
    : Group<[{.multicast::cluster .multicast::cluster::16b
              .multicast::cluster::32b}],
            [Needs<".multicast::cluster::16b", "9.4">,
             Needs<".multicast::cluster::32b", "9.4 sm_107f">]>;
def BulkByteMask : Group<".cp_mask", [Needs<".cp_mask", "8.6 sm_100">]>;
def BulkEvictLast
    : Group<".L2::evict_last", [Needs<".L2::evict_last", "9.4 sm_107f">]>;

defvar BulkSize = "size: u32 in 0..1048560/16";
defvar BulkCtaMask = [{
  ctaMask: u16 in 0..65535 if (.multicast::cluster|.multicast::cluster::16b),
  ctaMask32: u32 in 0..4294967295 if (.multicast::cluster::32b)}];

/// A bulk copy is weak unless it says `.relaxed`, a scope and `.b128`.
class BulkCopy<Instruction inst, string slots, list<string> pieces,
               string since, list<Rule> extra = [], string scopes = "Scope">
    : CopyForm<inst, [".weak|.relaxed? scope=" # scopes # "?", slots, ".b128?"],
               pieces, since, extra # [
        Requires<"!.relaxed || (scope && .b128)",
                 "'.relaxed' needs a scope and the type '.b128'">,
        Requires<"!scope || .relaxed", "a scope needs '.relaxed'">,
        Requires<"!.weak || !.b128", "'.weak' takes no type; drop '.b128'">,
        Needs<".weak|.relaxed", "9.3">]>,
      Does<[Ordering]>,
      Deviates<"'.b128' may stand alone, and only a '.relaxed' copy from " #
               "global to cluster memory needs a specific target.">;

def : BulkCopy<CpAsyncBulk,
               [{.shared::cta .global .mbarrier::complete_tx::bytes BulkReport?
                 .L2::cache_hint? .ignore_oob?}],
               ["dstMem: write [shared], srcMem: read narrow [global]",
                BulkSize, "ignoreBytesLeft: u32 in 0..15 if (.ignore_oob)",
                "ignoreBytesRight: u32 in 0..15 if (.ignore_oob)",
                "mbar: update [shared]", CopyPolicy],
               "8.6 sm_90", [
  WideAddress<"mbar", ".L2::cache_hint|.ignore_oob">,
  Needs<".ignore_oob", "9.2">,
  Requires<"!.ignore_oob || !BulkReport || .mbarrier::report::disabled",
           "'.ignore_oob' cannot be combined with a validity report">]>;
def : BulkCopy<CpAsyncBulk,
               [{.shared::cluster .global .mbarrier::complete_tx::bytes
                 BulkReport? BulkMulticast? .L2::cache_hint?}],
               ["dstMem: write [shared::cluster]",
                "srcMem: read narrow [global]", BulkSize,
                "mbar: update [shared::cluster]", BulkCtaMask, CopyPolicy],
               "8.0 sm_90", [
  WideAddress<"mbar", ".L2::cache_hint|BulkMulticast">,
  Needs<".relaxed", "9.3 sm_90a|sm_100f|sm_110f">]>;
def : BulkCopy<CpAsyncBulk,
               ".shared::cluster .shared::cta .mbarrier::complete_tx::bytes",
               ["dstMem: write [shared::cluster], srcMem: read [shared]",
                BulkSize, "mbar: update [shared::cluster]"],
               "8.0 sm_90", [WideAddress<"mbar">],
               scopes = ".cta|.cluster">;
def : BulkCopy<CpAsyncBulk,
               [{.global .shared::cta .bulk_group .L2::cache_hint?
                 BulkByteMask?}],
               ["dstMem: write narrow [global], srcMem: read [shared]",
                BulkSize, CopyPolicy, "byteMask: u16 if (.cp_mask)"],
               "8.0 sm_90">;
def : BulkCopy<MultimemCpAsyncBulk,
               ".global .shared::cta .bulk_group BulkByteMask?",
               ["dstMem: write narrow [global], srcMem: read [shared]",
                BulkSize, "byteMask: u16 if (.cp_mask)"],
               "9.1 sm_90">;

//===----------------------------------------------------------------------===//
// Bulk reductions
//===----------------------------------------------------------------------===//

class BulkReduction<Instruction inst, list<string> slots, list<string> pieces,
                    string since, list<Rule> extra = []>
    : CopyForm<inst, slots, pieces, since, extra # [
        Requires<"!.relaxed || scope", "'.relaxed' needs a scope">,
        Requires<"!scope || .relaxed", "a scope needs '.relaxed'">,
        Needs<".relaxed", "9.3">]>,
      Does<[Ordering]>;

foreach reduction = [".add .u32|.s32|.u64", ".min|.max Int32Type",
                     ".inc|.dec .u32", "BoolOperation .b32"] in
  def : BulkReduction<
      CpReduceAsyncBulk,
      [".relaxed? scope=.cta|.cluster? .shared::cluster .shared::cta",
       ".mbarrier::complete_tx::bytes", reduction],
      ["dstMem: update [shared::cluster], srcMem: read [shared]", BulkSize,
       "mbar: update int [shared::cluster]"],
      "8.0 sm_90">;

foreach reduction = [".add .u32|.s32|.u64|.f32|.f64",
                     ".add .noftz .f16|.bf16|.f32",
                     ".min|.max Int32Type|Int64Type|.f16|.bf16",
                     ".inc|.dec .u32", "BoolOperation .b32|.b64"] in {
  defvar slots = ".relaxed? scope=Scope? .global .shared::cta .bulk_group";
  defvar ends = "dstMem: update narrow [global], srcMem: read [shared]";
  defvar noftz = [Needs<".noftz && .f32", "9.4">];
  def : BulkReduction<CpReduceAsyncBulk, [slots, ".L2::cache_hint?", reduction],
                      [ends, BulkSize, CopyPolicy], "8.0 sm_90", noftz>;
  def : BulkReduction<MultimemCpReduceAsyncBulk, [slots, reduction],
                      [ends, BulkSize], "9.1 sm_90", noftz>;
}

//===----------------------------------------------------------------------===//
// Cache control and completion
//===----------------------------------------------------------------------===//

let effects = [Volatile] in {
  def : CopyForm<CpAsyncBulkPrefetch,
                 [".L2 .global .L2::cache_hint|BulkEvictLast?"],
                 ["srcMem: narrow [global]", BulkSize, CopyPolicy],
                 "8.0 sm_90">;
  def : CopyForm<ApplypriorityAsyncBulk,
                 ["space=.global? .bulk_group .L2::evict_normal"],
                 ["a: narrow [space]", BulkSize], "9.4 sm_107f">;
}

let effects = [Ordering] in {
  def : Form<CpAsyncBulkCommitGroup, "", "", "8.0 sm_90">;
  def : Form<CpAsyncBulkWaitGroup, ".read?", "N: imm u32", "8.0 sm_90">;
}
