//===- Fabric.td - Fabric -------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Fabric" in {
  def FabricTryGet
      : Instruction<"fabric.try_get", "Starts a read over the fabric">;
  def FabricTryPut
      : Instruction<"fabric.try_put", "Starts a write over the fabric">;
  def FabricTryRed
      : Instruction<"fabric.try_red", "Starts a reduction over the fabric">;
  def FabricTryPullred
      : Instruction<"fabric.try_pullred",
                    "Starts a reducing read over the fabric">;
  def FabricTryAtom
      : Instruction<"fabric.try_atom",
                    "Starts an atomic operation over the fabric">;
  def FabricTryGetAsyncTensor
      : Instruction<"fabric.try_get.async.tensor",
                    "Starts a read of a tensor tile over the fabric">;
  def FabricTryPutAsyncTensor
      : Instruction<"fabric.try_put.async.tensor",
                    "Starts a write of a tensor tile over the fabric">;
  def FabricTryRedAsyncTensor
      : Instruction<"fabric.try_red.async.tensor",
                    "Starts a tensor reduction over the fabric">;
  def FabricSubmit
      : Instruction<"fabric.submit",
                    "Submits the fabric operations started so far">;
  def FabricWait : Instruction<"fabric.wait", "Waits for fabric operations">;
}

// Every transfer reports to an mbarrier, which counts bytes for a read and
// 16-byte chunks for a write.
defvar FabricRead =
    ".shared::cta .mbarrier::complete_tx::bytes .mbarrier::report::fabric";
defvar FabricWrite =
    ".shared::cta .mbarrier::complete_tx::16B .mbarrier::report::fabric";

//===----------------------------------------------------------------------===//
// Ranges of bytes
//===----------------------------------------------------------------------===//

def FabricCacheHint
    : Group<".L2::cache_hint", [Needs<".L2::cache_hint", "9.4">]>;

defvar FabricFetch = ["dst: write [shared]",
                      "[srcLeId: reg u32, srcDataOff: reg u64]", BulkSize,
                      "bar: update [shared]"];
defvar FabricSend = [[{[dstLeId: reg u32, dstDataOff: reg u64,
                        dstCounterOff: reg u64 if (.counted::bytes)]}],
                     "src: read [shared]", BulkSize, "bar: update [shared]"];

def : CopyForm<FabricTryGet,
               ["^.async", FabricRead, "FabricCacheHint? .relaxed .sys .b128"],
               FabricFetch # [CopyPolicy], "9.3 sm_100">,
      Does<[Ordering, ReadsMemory]>;

def : CopyForm<FabricTryPut,
               ["^.async .multimem?", FabricWrite, ".counted::bytes|.cp_mask?",
                "FabricCacheHint? .relaxed .sys .b128"],
               FabricSend # ["bytemask: u16 if (.cp_mask)", CopyPolicy],
               "9.3 sm_100">,
      Does<[Ordering, WritesMemory]>;

foreach reduction = ["BoolOperation .b32|.b64",
                     ".min|.max Int32Type|Int64Type|.f16|.bf16",
                     ".add .u32|.u64|.f16|.bf16|.f32|.f64"] in
  def : CopyForm<FabricTryRed,
                 ["^.async .multimem?", FabricWrite,
                  ".counted::bytes? FabricCacheHint? .relaxed .sys", reduction],
                 FabricSend # [CopyPolicy], "9.3 sm_100">,
        Does<[Ordering, ReadsMemory, WritesMemory]>;

class FabricPull<string reduction, string since = "9.3 sm_100">
    : CopyForm<FabricTryPullred,
               ["^.async .multimem", FabricRead, ".relaxed .sys", reduction,
                ".sync"],
               FabricFetch # ["membermask: u32 in 4294967295"], since>,
      Does<[Ordering, Convergent, ReadsMemory]> {
  let deviation = "The member mask may be a register.";
}

defvar FabricPullPlatforms = "9.3 sm_100f|sm_110f|sm_120a|sm_121a";

def : FabricPull<"BoolOperation .b32|.b64">;
def : FabricPull<".min|.max Int32Type|Int64Type|.f16|.bf16">;
def : FabricPull<".min|.max .e4m3|.e5m2", FabricPullPlatforms>;
def : FabricPull<".add .u32|.u64|.f16|.bf16|.f32">;
def : FabricPull<".add .acc::f16 .e4m3|.e5m2", FabricPullPlatforms>;
def : FabricPull<".add .acc::f32 .f16|.bf16", FabricPullPlatforms>;
def : FabricPull<".add .acc::f32 .e4m3|.e5m2", FabricPullPlatforms>,
      Deviates<"The manual accumulates 8-bit types only in '.f16'.">;

class FabricAtomic<string operation>
    : CopyForm<FabricTryAtom,
               ["^.async", FabricWrite, ".L2::cache_hint? .relaxed .sys",
                operation],
               ["[dstLeId: reg u32, dstDataOff: reg u64]",
                "smem_dst: write [shared], smem_src: read [shared]",
                "mbar: update [shared]", CopyPolicy],
               "9.4 sm_100">,
      Does<[Ordering, ReadsMemory, WritesMemory]>;

def : FabricAtomic<"BoolOperation .b32|.b64">;
def : FabricAtomic<".exch|.cas .b32|.b64|.b128">;
def : FabricAtomic<".min|.max Int32Type|Int64Type|.f16x2|.bf16x2">,
      Deviates<"The manual omits the signed types.">;
def : FabricAtomic<".add .u32|.u64|.f16x2|.bf16x2|.f32|.f64">;

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

defvar FabricTensorSlots = [{mode=.tile? .L2::cache_hint?
                             .override::global_address TensorShapeOverride?
                             .relaxed .sys}];
defvar FabricTensor = TensorOperand<[{
  tensorMapLeId: reg u32, tensorMapOff: reg u64,
  counterOff: reg u64 if (.counted::bytes)}]>.text;

class FabricTensorSend<Instruction inst, string last>
    : CopyForm<inst,
               [".multimem? TensorRank", FabricWrite, ".counted::bytes?",
                FabricTensorSlots, last],
               [FabricTensor, "src: read [shared]", BulkSize,
                "mbar: update [shared]", CopyPolicy],
               "9.4 sm_107f">;

let deviation = "The manual calls the mode '.tiled'." in {
  def : CopyForm<FabricTryGetAsyncTensor,
                 ["TensorRank", FabricRead, FabricTensorSlots, ".b128"],
                 ["dstMem: write [shared]", FabricTensor,
                  "mbar: update [shared]", CopyPolicy],
                 "9.4 sm_107f">,
        Does<[Ordering, ReadsMemory]>;
  def : FabricTensorSend<FabricTryPutAsyncTensor, ".b128">,
        Does<[Ordering, WritesMemory]>;
  def : FabricTensorSend<FabricTryRedAsyncTensor,
                         "BoolOperation|.add|.min|.max">,
        Does<[Ordering, ReadsMemory, WritesMemory]>;
}

//===----------------------------------------------------------------------===//
// Completion
//===----------------------------------------------------------------------===//

let effects = [Ordering] in {
  def : Form<FabricSubmit, ".op_restrict::fetching?", "", "9.3 sm_100">;
  def : Form<FabricWait, ".sync_restrict::reads", "", "9.3 sm_100">;
}
