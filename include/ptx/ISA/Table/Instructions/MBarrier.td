//===- MBarrier.td - Barriers in memory -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Barriers in memory" in {
  def MbarrierInit : Instruction<"mbarrier.init", "Initializes an mbarrier">;
  def MbarrierInval : Instruction<"mbarrier.inval", "Invalidates an mbarrier">;
  def MbarrierExpectTx
      : Instruction<"mbarrier.expect_tx",
                    "Adds to the transactions that an mbarrier awaits">;
  def MbarrierCompleteTx
      : Instruction<"mbarrier.complete_tx",
                    "Completes transactions on an mbarrier">;
  def MbarrierArrive
      : Instruction<"mbarrier.arrive", "Arrives at an mbarrier">;
  def MbarrierArriveDrop
      : Instruction<"mbarrier.arrive_drop",
                    "Arrives at an mbarrier and leaves it for good">;
  def CpAsyncMbarrierArrive
      : Instruction<"cp.async.mbarrier.arrive",
                    "Arrives at an mbarrier when earlier copies finish">;
  def MbarrierTestWait
      : Instruction<"mbarrier.test_wait",
                    "Tests whether a phase of an mbarrier is complete">;
  def MbarrierTryWait
      : Instruction<"mbarrier.try_wait",
                    "Waits a while for a phase of an mbarrier">;
  def MbarrierPendingCount
      : Instruction<"mbarrier.pending_count",
                    "The arrivals that a saved mbarrier state lacks">;
  def MbarrierCheckLayout
      : Instruction<"mbarrier.check_layout",
                    "Tests the layout of an mbarrier">;
}

def MbarrierLayout : Group<".layout::v0 .layout::v1",
                           [Needs<"MbarrierLayout", "9.3 sm_90">]>;

def MbarrierCtaSpace : Group<"SharedCta", [
  Requires<"!isvar(addr) || spaceof(addr) == shared",
           "an mbarrier must be a '.shared' variable">
]>;
def MbarrierSpace : Group<"MbarrierCtaSpace .shared::cluster",
                          [Needs<".shared::cluster", "8.0 sm_90">]>;

/// The forms that use it name their ordering slot `sem`.
def MbarrierScope : Group<".cta .cluster", [
  Requires<"!sem == !scope",
           "an ordering and a scope go together: write both or neither">,
  Needs<"scope", "8.0">,
  Needs<".cluster", "8.0 sm_90">
]>;

def MbarrierMulticast : Group<".multicast::cluster::32b", [
  Needs<"MbarrierMulticast", "9.4 sm_107f">,
  Requires<"!MbarrierMulticast || space != SharedCta",
           "'.multicast::cluster::32b' needs '.shared::cluster' or a generic "
           "address">
]>;
defvar MbarrierCtaMask =
    ", ctaMask: u32 in 0..4294967295 if (MbarrierMulticast)";

def MbarrierRelaxed : Needs<".relaxed", "8.6 sm_90">;
defvar MbarrierEffects = [Volatile, When<"!.relaxed", Ordering>];

//===----------------------------------------------------------------------===//
// Life cycle and transactions
//===----------------------------------------------------------------------===//

let effects = [Volatile] in {
  def : Form<MbarrierInit,
             "layout=MbarrierLayout? space=MbarrierCtaSpace? t=.b64",
             "addr: write [space], count: u32 in 1..1048575", "7.0 sm_80">,
        Deviates<"The manual limits count to 511 with .layout::v1.">;
  def : Form<MbarrierInval, "space=MbarrierCtaSpace? t=.b64",
             "addr: write [space]", "7.0 sm_80">;

  foreach inst = [MbarrierExpectTx, MbarrierCompleteTx] in
    def : Form<inst, [{sem=.relaxed? scope=MbarrierScope? space=MbarrierSpace?
                       MbarrierMulticast? t=.b64}],
               !strconcat("addr: update [space], txCount: u32",
                          MbarrierCtaMask),
               "8.0 sm_90">;
}

//===----------------------------------------------------------------------===//
// Arriving
//===----------------------------------------------------------------------===//

def MbarrierPositiveCount
    : Requires<"!isimm(count) || value(count) > 0",
               "the count of arrivals must be positive">;

multiclass MbarrierArrivals<Instruction inst, list<Rule> sinkRules> {
  defvar slots = [{sem=.release|.relaxed? scope=MbarrierScope?
                   space=MbarrierSpace? MbarrierMulticast? t=.b64}];
  defvar operands = "out state: sink u64, addr: update [space], ";
  defvar rules = sinkRules # [
    MbarrierRelaxed,
    Requires<"!.shared::cluster || issink(state)",
             "'.shared::cluster' gives no state: write '_' as the result">
  ];

  def : Form<inst, slots, !strconcat(operands, "count?: u32", MbarrierCtaMask),
             "7.0 sm_80", rules # [
    MbarrierPositiveCount,
    Needs<"has(count)", "7.8 sm_90", "a count without '.noComplete'">]>,
        Does<MbarrierEffects>;
  def : Form<inst, "^.expect_tx " # slots,
             !strconcat(operands, "txCount: u32", MbarrierCtaMask),
             "8.0 sm_90", rules>,
        Does<MbarrierEffects>;
  def : Form<inst, [{.noComplete sem=.release? scope=MbarrierScope?
                     space=MbarrierCtaSpace? t=.b64}],
             operands # "count: u32", "7.0 sm_80", sinkRules # [
    MbarrierPositiveCount,
    Requires<"!.cluster", "'.noComplete' needs the scope '.cta'">]>,
        Does<[Ordering]>;
}

defm : MbarrierArrivals<MbarrierArrive,
                        [Needs<"issink(state)", "7.1", "'_' as the result">]>;
defm : MbarrierArrivals<MbarrierArriveDrop, []>;

def : Form<CpAsyncMbarrierArrive, ".noinc? space=SharedCta? t=.b64",
           "addr: update narrow [space]", "7.0 sm_80",
           [WideAddress<"addr", "space">]>,
      Does<[Ordering]>;

//===----------------------------------------------------------------------===//
// Waiting and queries
//===----------------------------------------------------------------------===//

def MbarrierPhase : Group<".phase_type::primary .phase_type::conditional">;

class MbarrierWait<Instruction inst, string phase, string results,
                   string timeHint, string since>
    : Form<inst,
           "^.parity? phase=" # phase # [{ sem=.acquire|.relaxed?
           scope=MbarrierScope? space=MbarrierCtaSpace? t=.b64}],
           results # [{, addr: read [space], state: u64 if (!.parity),
           phaseParity: u32 in 0..1 if (.parity)}] # timeHint,
           since, [
  MbarrierRelaxed,
  Needs<".parity", "7.1">,
  Needs<"phase", "9.3 sm_90">,
  Requires<"!.phase_type::conditional || .parity",
           "'.phase_type::conditional' needs '.parity'">]>,
      Does<MbarrierEffects>;

multiclass MbarrierWaits<Instruction inst, string timeHint, string since> {
  def : MbarrierWait<inst, "MbarrierPhase?", "out waitComplete: pred", timeHint,
                     since>;
  // The primary phase can report on the operations that completed it.
  def : MbarrierWait<inst, ".phase_type::primary",
                     "out waitComplete: pred | out reportPredicate: sink pred",
                     timeHint, since>;
  def : MbarrierWait<inst, ".phase_type::primary",
                     [{out waitComplete: pred | out reportPredicate?: sink pred,
                       out reportValue: b8}], timeHint, since>,
        Deviates<"The manual has reportValue only with reportPredicate.">;
}

defm : MbarrierWaits<MbarrierTestWait, "", "7.0 sm_80">;
defm : MbarrierWaits<MbarrierTryWait, ", timeHint?: u32", "7.8 sm_90">;

def : Form<MbarrierPendingCount, "layout=.layout::v0? t=.b64",
           "out count: u32, state: u64", "7.0 sm_80",
           [Needs<".layout::v0", "9.3 sm_90">]>;
def : Form<MbarrierCheckLayout,
           "layout=MbarrierLayout scope=Scope? space=SharedCta? t=.b64",
           "out p: pred, addr: read [space]", "9.3 sm_90">,
      Deviates<"The manual has no scope.">;
