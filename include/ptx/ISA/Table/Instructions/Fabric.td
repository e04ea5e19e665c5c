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

/// A transfer between shared memory and the fabric. `wide` names the addresses
/// that need 32 bits or more.
class FabricTransfer<Instruction inst, list<string> slots, list<string> pieces,
                     list<string> wide, string since, list<Rule> extra = []>
    : CopyForm<inst, slots, pieces, since,
               extra # !foreach(name, wide, WideAddress<name>) #
               [Requires<"!.relaxed || .sys", "'.relaxed' needs '.sys'">]> {
  let deviation = "'.relaxed' and '.sys' are optional, and '.L2::cache_hint' " #
                  "is as old as the instruction.";
}

//===----------------------------------------------------------------------===//
// Ranges of bytes
//===----------------------------------------------------------------------===//

defvar FabricFetch = ["dst: write [shared]",
                      "[srcLeId: reg u32, srcDataOff: reg u64]",
                      "size: u32, mbar: update [shared]"];
defvar FabricSend = [[{[dstLeId: reg u32, dstDataOff: reg u64,
                        dstCounterOff: reg u64 if (.counted::bytes)]}],
                     "src: read [shared], size: u32, mbar: update [shared]"];

def : FabricTransfer<FabricTryGet,
                     ["^.async", FabricRead,
                      ".L2::cache_hint? .relaxed? .sys? .b128"],
                     FabricFetch # [CopyPolicy], ["dst", "mbar"], "9.3 sm_100">,
      Does<[Ordering, ReadsMemory]>;

def : FabricTransfer<FabricTryPut,
                     ["^.async .multimem?", FabricWrite,
                      ".counted::bytes|.cp_mask? .L2::cache_hint?",
                      ".relaxed? .sys? .b128"],
                     FabricSend # ["bytemask: u16 if (.cp_mask)", CopyPolicy],
                     ["src", "mbar"], "9.3 sm_100">,
      Does<[Ordering, WritesMemory]>;

foreach reduction = ["BoolOperation .b32|.b64",
                     ".min|.max Int32Type|Int64Type|.f16|.bf16",
                     ".add .u32|.u64|.f16|.bf16|.f32|.f64"] in
  def : FabricTransfer<FabricTryRed,
                       ["^.async .multimem?", FabricWrite, ".counted::bytes?",
                        ".L2::cache_hint? .relaxed? .sys?", reduction],
                       FabricSend # [CopyPolicy], ["src", "mbar"],
                       "9.3 sm_100">,
        Does<[Ordering, ReadsMemory, WritesMemory]>;

class FabricPull<string reduction, string since = "9.3 sm_100">
    : FabricTransfer<FabricTryPullred,
                     ["^.async .multimem", FabricRead, ".relaxed? .sys?",
                      reduction, ".sync"],
                     FabricFetch # ["membermask: u32 in 4294967295"], ["dst"],
                     since>,
      Does<[Ordering, Convergent, ReadsMemory]> {
  let deviation = "'.relaxed' and '.sys' are optional, and the member mask " #
                  "may be a register.";
}

defvar FabricPullPlatforms = "9.3 sm_100f|sm_110f|sm_120f";

def : FabricPull<"BoolOperation .b32|.b64">;
def : FabricPull<".min|.max Int32Type|Int64Type|.f16|.bf16">;
def : FabricPull<".min|.max .e4m3|.e5m2", FabricPullPlatforms>,
      Deviates<"The manual omits sm_120f.">;
def : FabricPull<".add .u32|.u64|.f16|.bf16|.f32">;
def : FabricPull<".add .acc::f16 .e4m3|.e5m2", FabricPullPlatforms>,
      Deviates<"The manual omits sm_120f.">;
def : FabricPull<".add .acc::f32 .f16|.bf16|.e4m3|.e5m2", FabricPullPlatforms>,
      Deviates<"The manual omits sm_120f and the 8-bit types.">;

class FabricAtomic<string operation>
    : CopyForm<FabricTryAtom,
               ["^.async", FabricWrite, ".L2::cache_hint? .relaxed .sys",
                operation],
               ["[dstLeId: reg u32, dstDataOff: reg u64]",
                "smem_dst: write [shared], smem_src: read [shared]",
                "mbar: update [shared]", CopyPolicy],
               "9.4 sm_100",
               [WideAddress<"smem_dst">, WideAddress<"smem_src">]>,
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
                             .relaxed? .sys?}];
defvar FabricTensor = TensorOperand<[{
  tensorMap: read [generic], tensorMapLeId: reg u32, tensorMapOff: reg u64,
  counterOff: reg u64 if (.counted::bytes)}]>.text;
defvar FabricMapInRegister =
    Requires<"!isvar(tensorMap)", "the tensor map's address must be in a " #
                                  "register; take it with 'cvta'">;

class FabricTensorSend<Instruction inst, string last>
    : FabricTransfer<inst,
                     [".multimem? TensorRank", FabricWrite, ".counted::bytes?",
                      FabricTensorSlots, last],
                     [FabricTensor, "src: read [shared], sizeBytes: u32",
                      "mbar: update [shared]", CopyPolicy],
                     ["tensorMap", "src", "mbar"], "9.4 sm_107f",
                     [FabricMapInRegister]>;

let deviation = "'.relaxed' and '.sys' are optional, and the mode is " #
                "'.tile', not '.tiled'." in {
  def : FabricTransfer<FabricTryGetAsyncTensor,
                       ["TensorRank", FabricRead, FabricTensorSlots, ".b128"],
                       ["dstMem: write [shared]", FabricTensor,
                        "mbar: update [shared]", CopyPolicy],
                       ["dstMem", "tensorMap", "mbar"], "9.4 sm_107f",
                       [FabricMapInRegister]>,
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
