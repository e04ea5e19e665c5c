//===- Atomic.td - Atomics ------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Atomics" in {
  def Atom
      : Instruction<"atom", "Updates memory atomically, giving the old value">;
  def Red : Instruction<"red", "Updates memory atomically">;
  def RedAsync
      : Instruction<"red.async",
                    "Updates memory atomically and asynchronously">;
}

//===----------------------------------------------------------------------===//
// atom, red
//===----------------------------------------------------------------------===//

def AtomOrder : Group<".relaxed .acquire .release .acq_rel">;
def RedOrder : Group<".relaxed .release">;
def AtomicSpace
    : Group<".global SharedSpace", [Needs<"SharedCta", "1.2 sm_12">]>;

/// One row of atom, or of red, which gives no result and cannot acquire.
class AtomicForm<Instruction inst, string slots, string operands, string since,
                 list<Rule> extraRules = []>
    : Form<inst,
           !if(!eq(inst, Atom), "sem=AtomOrder?", "sem=RedOrder?")
               # " scope=Scope? " # slots,
           operands, since,
           [Needs<"sem", "6.0 sm_70">, Needs<"scope", "5.0 sm_60">,
            Needs<"!space", "2.0 sm_20", "a generic address">] # extraRules>,
      Does<[Volatile, When<"sem && sem != .relaxed", Ordering>]>;

class ScalarAtomic<Instruction inst, string operation, string types,
                   string since, list<Rule> extraRules = []>
    : AtomicForm<inst,
                 "space=AtomicSpace? op=" # operation # " .L2::cache_hint? t="
                     # types,
                 !if(!eq(inst, Atom), "out d: sink t, ", "")
                     # "a: update [space], b: t, "
                     # "cache_policy: u64 if (.L2::cache_hint)",
                 since, extraRules # [
  Needs<".L2::cache_hint", "7.4 sm_80">,
  Requires<"!.L2::cache_hint || space != SharedSpace",
           "'.L2::cache_hint' needs '.global' or a generic address">]>;

multiclass VectorAtomic<Instruction inst, string operation, string vectors,
                        string types, list<Rule> extraRules = []> {
  defvar atomResults = ["out d: {sink t * num(vec)}, ", "out d: nothing t, "];
  foreach result = !if(!eq(inst, Atom), atomResults, [""]) in
    def : AtomicForm<inst,
                     "space=.global? op=" # operation # " .L2::cache_hint? vec="
                         # vectors # " t=" # types,
                     result # "a: update [space], b: {t * num(vec)}, "
                         # "cache_policy: u64 if (.L2::cache_hint)",
                     "8.1 sm_90", extraRules # [
      Requires<"!isvar(a) || spaceof(a) == global",
               "a vector can only be updated in global memory">]>;
}

// The oldest 64-bit operations are add, exch and cas.
defvar FirstWideAtomics = [
  Needs<"bits(t) == 64", "1.2 sm_12", "a 64-bit type">,
  Needs<"bits(t) == 64 && SharedCta", "2.0 sm_20", "a 64-bit type in '.shared'">
];
def LaterWideAtomics : Needs<".b64|.u64|.s64", "3.1 sm_32">;
def AtomicKeepsSubnormals
    : Needs<".noftz", "9.4 sm_90", "'.noftz' with '.f32'">;

multiclass Reductions<Instruction inst, string since> {
  def : ScalarAtomic<inst, "BoolOperation", ".b32|.b64", since,
                     [LaterWideAtomics]>;
  def : ScalarAtomic<inst, ".add", "Int32Type|.u64", since, FirstWideAtomics>;
  def : ScalarAtomic<inst, ".inc|.dec", ".u32", since>;
  def : ScalarAtomic<inst, ".min|.max", "Int32Type|Int64Type", since,
                     [LaterWideAtomics]>;
  def : ScalarAtomic<inst, ".add .noftz?", ".f32", "2.0 sm_20",
                     [AtomicKeepsSubnormals]>;
  def : ScalarAtomic<inst, ".add", ".f64", "5.0 sm_60">;
  def : ScalarAtomic<inst, ".add .noftz", "HalfType|BrainType", "6.2 sm_60",
                     [Needs<".f16", "6.3 sm_70">,
                      Needs<"BrainType", "7.8 sm_90">]>;

  defm : VectorAtomic<inst, ".add .noftz?", ".v2|.v4", ".f32",
                      [AtomicKeepsSubnormals]>;
  defm : VectorAtomic<inst, ".add|.min|.max .noftz", ".v2|.v4|.v8",
                      ".f16|.bf16">;
  defm : VectorAtomic<inst, ".add|.min|.max .noftz", ".v2|.v4",
                      ".f16x2|.bf16x2">;
}

defm : Reductions<Atom, "1.1 sm_11">;
defm : Reductions<Red, "1.2 sm_11">;

defvar AtomicSwapRules = FirstWideAtomics # [
  Needs<".b128", "8.3 sm_90">,
  Needs<".b128 && .sys", "8.4 sm_90">
];

def : ScalarAtomic<Atom, ".exch", ".b32|.b64|.b128", "1.1 sm_11",
                   AtomicSwapRules>;
def : AtomicForm<Atom, "space=AtomicSpace? op=.cas t=BitType|.b128",
                 "out d: sink t, a: update [space], b: t, c: t", "1.1 sm_11",
                 AtomicSwapRules # [Needs<".b16", "6.3 sm_70">]>;

let deviation = "ptxas takes the operands of .cas for these operations too." in
foreach operation = ["op=BoolOperation|.exch t=.b32", "op=.exch t=.b128"] in
  def : AtomicForm<Atom, "space=.global? " # operation,
                   "out d: sink t, a: update [space], b: t, unused: reg t",
                   "1.1 sm_11", AtomicSwapRules>;

//===----------------------------------------------------------------------===//
// red.async
//===----------------------------------------------------------------------===//

let effects = [Ordering] in
foreach operation = ["op=.inc|.dec t=.u32", "op=.min|.max t=Int32Type",
                     "op=BoolOperation t=.b32",
                     "op=.add t=Int32Type|Int64Type"] in {
  def : Form<RedAsync, [{sem=.relaxed scope=.cluster space=.shared::cluster?
                         .mbarrier::complete_tx::bytes }] # operation,
             "a: update narrow [space], b: t, mbar?: update narrow [space]",
             "8.1 sm_90", [WideAddress<"a">, WideAddress<"mbar", "space">]>,
        Deviates<"ptxas also takes .add.s64, and lets mbar be left out.">;
  def : Form<RedAsync,
             ".mmio? sem=RedOrder scope=.gpu|.sys space=.global? " # operation,
             "a: update narrow [space], b: (.b32 ? u32 : t)", "8.7 sm_100",
             [WideAddress<"a">,
              Requires<"!.mmio || (.release && .sys)",
                       "'.mmio' needs '.release' and '.sys'">]>,
        Deviates<"The manual has only .release, and only .add.">;
}
