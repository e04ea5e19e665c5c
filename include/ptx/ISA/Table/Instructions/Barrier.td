//===- Barrier.td - Barriers and fences -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Barriers and fences" in {
  def Bar
      : Instruction<"bar", "Block barrier that whole warps reach together">;
  def Barrier : Instruction<"barrier", "Block barrier">;
  def BarWarpSync : Instruction<"bar.warp.sync", "Warp barrier"> {
    let stem = "bar.warp";
  }
  def BarrierCluster : Instruction<"barrier.cluster", "Cluster barrier">;
  def Membar : Instruction<"membar", "Orders memory accesses at a level">;
  def Fence : Instruction<"fence", "Orders memory accesses">;
  def Griddepcontrol
      : Instruction<"griddepcontrol", "Synchronizes with dependent grids">;
  def ClusterlaunchcontrolTryCancel
      : Instruction<"clusterlaunchcontrol.try_cancel",
                    "Asks to cancel a cluster that has not started">;
  def ClusterlaunchcontrolQueryCancel
      : Instruction<"clusterlaunchcontrol.query_cancel",
                    "Decodes the answer to a cancellation">;
}

//===----------------------------------------------------------------------===//
// bar, barrier
//===----------------------------------------------------------------------===//

defvar BarrierRules = [
  Needs<".cta", "7.8 sm_20">,
  Requires<"!isimm(b) || value(b) % 32 == 0",
           "the thread count must be a multiple of 32">
];

/// `a` is the barrier's number and `b` the count of threads that take part.
multiclass BlockBarrier<Instruction inst, string aligned, string syncSince,
                        string since> {
  def : Form<inst, "^.cta? mode=.sync" # aligned, "a: u32 in 0..15, b?: u32",
             syncSince, BarrierRules>;
  def : Form<inst, "^.cta? ^mode=.arrive" # aligned, "a: u32 in 0..15, b: u32",
             since, BarrierRules # [
    Requires<"!isimm(b) || value(b) != 0",
             "'.arrive' needs a thread count other than 0">]>;
  def : Form<inst, "^.cta? ^mode=.red op=.popc" # aligned # " t=.u32",
             "out d: t, a: u32 in 0..15, b?: u32, c: pred", since,
             BarrierRules>;
  def : Form<inst, "^.cta? ^mode=.red op=.and|.or" # aligned # " t=.pred",
             "out p: t, a: u32 in 0..15, b?: u32, c: pred", since,
             BarrierRules>;
}

def ClusterBarrierOrder : Needs<"sem", "8.0 sm_90">;

let effects = [Ordering, Convergent] in {
  defm : BlockBarrier<Bar, "", "1.0", "2.0 sm_20">;
  defm : BlockBarrier<Barrier, " .aligned?", "6.0 sm_30", "6.0 sm_30">;

  def : Form<BarWarpSync, ".sync", "membermask: u32", "6.0 sm_30">;

  def : Form<BarrierCluster, "^mode=.arrive sem=.release|.relaxed? .aligned?",
             "", "7.8 sm_90", [ClusterBarrierOrder]>;
  def : Form<BarrierCluster, "^mode=.wait sem=.acquire? .aligned?", "",
             "7.8 sm_90", [ClusterBarrierOrder]>;
}

//===----------------------------------------------------------------------===//
// membar, fence
//===----------------------------------------------------------------------===//

def FenceOrder : Group<".sc .acq_rel .acquire .release",
                       [Needs<".acquire|.release", "8.6 sm_90">]>;
def FenceRestriction
    : Group<[{.sync_restrict::shared::cta .sync_restrict::shared::cluster
              .sync_restrict::shared::cluster::read}], [
  Needs<"FenceRestriction", "8.6 sm_90">,
  Needs<".sync_restrict::shared::cluster::read", "9.4 sm_90">
]>;
def FabricProxies : Group<".generic::fabric .fabric::generic .fabric::fabric">;

let effects = [Ordering] in {
  def : Form<Membar, "level=.cta|.gl|.sys", "", "1.4",
             [Needs<".sys", "2.0 sm_20">]>;
  def : Form<Membar, "^.proxy .alias", "", "7.5 sm_60">;
  def : Form<Membar, "^.proxy .async", "", "8.0 sm_90">;

  def : Form<Fence, "sem=FenceOrder? scope=Scope", "", "6.0 sm_70">;
  def : Form<Fence, ".mbarrier_init sem=.release scope=.cluster", "",
             "8.0 sm_90">;

  // Restricted to shared memory, within the generic proxy or across proxies.
  foreach proxy = ["", "^.proxy .async::generic "] in
    foreach order = ["sem=.acquire .sync_restrict::shared::cluster",
                     "sem=.release .sync_restrict::shared::cta"] in
      def : Form<Fence, proxy # order # " scope=.cluster", "", "8.6 sm_90">;
  def : Form<Fence, [{^.proxy .async::generic sem=.release
                      .sync_restrict::shared::cluster::read
                      scope=.cta|.cluster}], "", "9.4 sm_90">,
        Deviates<"The manual has only the scope .cluster.">;

  // Between two proxies, in both directions.
  let deviation = "The manual has no .sync_restrict here." in {
    def : Form<Fence, "^.proxy .alias FenceRestriction?", "", "7.5 sm_70">;
    def : Form<Fence,
               [{^.proxy .async space=.global|.shared::cta|.shared::cluster?
                 FenceRestriction?}], "", "8.0 sm_90">;
  }

  // From one proxy to another.
  def : Form<Fence, [{^.proxy .tensormap::generic sem=.release|.acq_rel
                      FenceRestriction? scope=Scope}], "", "8.3 sm_90">,
        Deviates<"The manual has neither .acq_rel nor .sync_restrict here.">;
  def : Form<Fence, "^.proxy .tensormap::generic sem=.acquire scope=Scope",
             "addr: narrow mixed [generic], size: imm u32 in 128",
             "8.3 sm_90">;
  let deviation = "The manual has no .sync_restrict here." in {
    defvar alias = ".alias sem=.acquire|.release FenceRestriction? scope=.sys";
    def : Form<Fence, "^.proxy " # alias, "", "9.4 sm_90">;
    def : Form<Fence, "^.proxy FabricProxies " # alias, "", "9.3 sm_100">;
  }

  let deviation = "The manual has no proxy fence with .acq_rel." in {
    def : Form<Fence, [{^.proxy .async::generic sem=.acq_rel FenceRestriction?
                        scope=Scope}], "", "8.3 sm_90">;
    def : Form<Fence, [{^.proxy FabricProxies .alias sem=.acq_rel
                        FenceRestriction? scope=Scope}], "", "9.3 sm_100">;
  }
}

//===----------------------------------------------------------------------===//
// griddepcontrol, clusterlaunchcontrol
//===----------------------------------------------------------------------===//

def : Form<Griddepcontrol, "mode=.launch_dependents|.wait", "", "7.8 sm_90">,
      Does<[Ordering]>;

def : Form<ClusterlaunchcontrolTryCancel,
           [{^.async space=.shared::cta? .mbarrier::complete_tx::bytes
             .multicast::cluster::all? t=.b128}],
           "addr: write narrow [space], mbar: update narrow [space]",
           "8.6 sm_100",
           [Needs<".multicast::cluster::all",
                  "8.6 sm_100a|sm_110a|sm_120a; 8.8 sm_100f|sm_110f|sm_120f">]>,
      Does<[Ordering]>;

def CancelledCtaCoordinate
    : Group<".get_first_ctaid::x .get_first_ctaid::y .get_first_ctaid::z">;

class CancelQuery<string slots, string result>
    : Form<ClusterlaunchcontrolQueryCancel, slots # " .b128",
           "out " # result # ", response: b128", "8.6 sm_100">;

def : CancelQuery<"mode=.is_canceled t=.pred", "p: t">;
def : CancelQuery<"mode=.get_first_ctaid vec=.v4 t=.b32", "d: {sink t * 4}">;
def : CancelQuery<"mode=CancelledCtaCoordinate t=.b32", "d: t">;
