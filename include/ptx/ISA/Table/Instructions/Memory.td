//===- Memory.td - Loads and stores ---------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Loads and stores" in {
  def Ld : Instruction<"ld", "Loads from memory">;
  def LdGlobalNc
      : Instruction<"ld.global.nc",
                    "Loads global memory through the non-coherent cache"> {
    let stem = "ld";
  }
  def Ldu
      : Instruction<"ldu", "Loads from an address that the whole warp shares">;
  def St : Instruction<"st", "Stores to memory">;
  def StAsync : Instruction<"st.async", "Stores asynchronously">;
  def StBulk : Instruction<"st.bulk", "Fills a range of shared memory">;
  def Prefetch : Instruction<"prefetch", "Brings a line into a cache">;
  def Prefetchu
      : Instruction<"prefetchu", "Brings a line into the uniform cache">;
  def Applypriority
      : Instruction<"applypriority",
                    "Sets the eviction priority of cached data">;
  def Discard
      : Instruction<"discard", "Drops cached data without writing it back">;
  def Createpolicy
      : Instruction<"createpolicy", "Makes a cache eviction policy">;
}

//===----------------------------------------------------------------------===//
// Modifiers of ld and st
//===----------------------------------------------------------------------===//

def AccessType : Group<"ByteType BitType IntType .f32 .f64 .b128",
                       [Needs<".b128", "8.3 sm_70">]>;

/// `what`, which is written if `condition` holds, is for global memory only.
class GlobalAccessOnly<string condition, string what>
    : Requires<"!(" # condition # ") || !space || .global",
               what # " needs '.global' or a generic address">;

def AccessVector : Group<".v2 .v4 .v8", [
  Requires<"num(vec) * bits(t) <= (.b128 ? 128 : 256)",
           "the widest vectors are '.v8' of 32 bits and '.v4' of 64 bits">,
  GlobalAccessOnly<"num(vec) * bits(t) == 256", "a 256-bit access">,
  Needs<"num(vec) * bits(t) == 256", "8.8 sm_100", "a 256-bit access">
]>;

def AccessL1Priority : Group<[{.L1::evict_normal .L1::evict_unchanged
                               .L1::evict_first .L1::evict_last
                               .L1::no_allocate}], [
  GlobalAccessOnly<"AccessL1Priority", "an eviction priority">,
  Needs<"AccessL1Priority", "7.4 sm_70">
]>;
def AccessL2Priority
    : Group<".L2::evict_normal .L2::evict_first .L2::evict_last", [
  Requires<"!AccessL2Priority || num(vec) * bits(t) == 256",
           "an L2 eviction priority needs a 256-bit access, such as '.v8.b32'">
]>;
def AccessCacheHint : Group<".L2::cache_hint", [
  GlobalAccessOnly<".L2::cache_hint", "'.L2::cache_hint'">,
  Needs<".L2::cache_hint", "7.4 sm_80">
]>;
def LoadPrefetchSize : Group<".L2::64B .L2::128B .L2::256B", [
  GlobalAccessOnly<"LoadPrefetchSize", "a prefetch size">,
  Needs<".L2::64B|.L2::128B", "7.4 sm_75">,
  Needs<".L2::256B", "7.4 sm_80">
]>;

def LoadSpace : Group<[{.const .global .local .param .param::entry .param::func
                        SharedSpace}],
                      [Needs<".param::entry|.param::func", "8.3">]>;
def StoreSpace : Group<".global .local .param .param::func SharedSpace",
                       [Needs<".param::func", "8.3">]>;
def LoadCacheOperator : Group<".ca .cg .cs .lu .cv">;
def StoreCacheOperator : Group<".wb .cg .cs .wt">;
def UnifiedAddress : Group<".unified">;

def : Synonym<"shared::cta", "shared", [Ld, St]>;
def : Synonym<"weak", "", [Ld, St]>;

defvar operatorOrPriority =
    Requires<"!cop || !AccessL1Priority",
             "a cache operator excludes an L1 eviction priority; drop one">;

/// What `ld` and `st` ask of their modifiers. `ordered` is the semantics that
/// orders other accesses.
class AccessRules<string ordered> {
  defvar scoped = ".relaxed|" # ordered;
  defvar either = "'.relaxed' or '" # ordered # "'";
  list<Rule> all = [
    Requires<"scope || !(" # scoped # ")",
             either # " needs a scope, such as '.gpu'">,
    Requires<"!scope || " # scoped, "a scope needs " # either>,
    Requires<"!scope || !space || .global || SharedSpace",
             either # " needs '.global', '.shared' or a generic address">,
    Requires<"!.volatile || !space || .global || SharedSpace || .local",
             "'.volatile' needs '.global', '.shared', '.local' or a generic "
             "address">,
    Requires<"!.volatile || !(AccessL1Priority || .L2::cache_hint)",
             "'.volatile' takes no L1 eviction priority or '.L2::cache_hint'">,
    Requires<"!cop || !sem || .weak",
             "only weak accesses take a cache operator">,
    operatorOrPriority,
    Needs<"!space", "2.0 sm_20", "generic addressing">,
    Needs<"cop", "2.0 sm_20">,
    Needs<".volatile", "1.1">,
    Needs<".volatile && .local", "9.1">,
    Needs<".weak|" # scoped, "6.0 sm_70">,
    Needs<".sys && .b128", "8.4">
  ];
  list<Rule> mmio = [Needs<ordered, "9.3">, Needs<".b128", "8.4">];
}

//===----------------------------------------------------------------------===//
// Loads
//===----------------------------------------------------------------------===//

// ptxas parses '.v8' of narrower types, but often crashes on such a load.
def LoadVector
    : Group<"AccessVector",
            [Requires<"!.v8 || bits(t) == 32", "'.v8' needs a 32-bit type">]>;

defvar loadOperands = "out d: {bare sink wide t * num(vec)}, "
                      "a: read [space] select UnifiedAddress?";
defvar hintedLoadOperands =
    loadOperands # ", cache_policy: u64 if (.L2::cache_hint)";

def : Form<Ld, [{sem=.weak|.volatile|.relaxed|.acquire? scope=Scope?
                 space=LoadSpace? cop=LoadCacheOperator? AccessL1Priority?
                 AccessL2Priority? AccessCacheHint? LoadPrefetchSize?
                 vec=LoadVector? t=AccessType}],
           hintedLoadOperands, "1.0",
           AccessRules<".acquire">.all #
           [GlobalAccessOnly<"selector(a)", "'.unified'">,
            Requires<"!.param::func || !inkernel || isvar(a)",
                     "a kernel must name the '.param::func' variable">]>,
      Does<[When<".volatile|.relaxed|.cv", Volatile>,
            When<".acquire", Ordering>]>,
      Deviates<"ptxas also takes '_' in any vector, and '.unified' in any "
               "version and with any semantics.">, Is<"Load">;

def : Form<Ld, [{.mmio sem=.relaxed|.acquire scope=.sys space=.global?
                 t=AccessType}],
           "out d: {bare wide t * 1}, a: read [space] select UnifiedAddress?",
           "8.2 sm_70", AccessRules<".acquire">.mmio>,
      Does<[Volatile, When<".acquire", Ordering>]>,
      Deviates<"ptxas takes '.acquire' on sm_70; the manual asks for sm_75.">,
      Is<"Load">;

defvar readonlyProxyType =
    Requires<"!.b128", "'.proxy::readonly' does not take '.b128'">;
def : Form<Ld, [{space=.global? AccessL2Priority? vec=LoadVector? t=AccessType
                 .proxy::readonly}],
           loadOperands, "9.4 sm_90", [readonlyProxyType]>,
      Deviates<"ptxas takes vectors, but not '.b128'.">, Is<"Load">;

def : Form<LdGlobalNc, [{space=.global cop=.ca|.cg|.cs? .nc AccessL1Priority?
                         AccessL2Priority? AccessCacheHint? LoadPrefetchSize?
                         vec=LoadVector? t=AccessType}],
           hintedLoadOperands, "3.1 sm_32", [operatorOrPriority]>, Is<"Load">;
def : Form<LdGlobalNc, [{space=.global .nc AccessL2Priority? vec=LoadVector?
                         t=AccessType .proxy::readonly}],
           loadOperands, "9.4 sm_90", [readonlyProxyType]>,
      Deviates<"The manual has '.proxy::readonly' only without '.nc'.">,
      Is<"Load">;

def : Form<Ldu, "space=.global? vec=.v2|.v4? t=AccessType", loadOperands,
           "2.0 sm_20", [VectorFits128Bits]>, Is<"Load">;

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

def : Form<St, [{sem=.weak|.volatile|.relaxed|.release? scope=Scope?
                 space=StoreSpace? cop=StoreCacheOperator? AccessL1Priority?
                 AccessL2Priority? AccessCacheHint? vec=AccessVector?
                 t=AccessType}],
           [{a: write [space], b: {bare sink wide t * num(vec)},
             cache_policy: u64 if (.L2::cache_hint)}], "1.0",
           AccessRules<".release">.all #
           [Requires<"!issink(b) || num(vec) * bits(t) == 256",
                     "only a 256-bit store may skip elements with '_'">,
            Requires<"!(.param|.param::func) || !inkernel || isvar(a)",
                     "a kernel must name the '.param' variable it writes">]>,
      Does<[When<".volatile|.relaxed", Volatile>, When<".release", Ordering>]>,
      Deviates<"ptxas also takes literals, and '.v8' of 8 and 16 bits.">,
      Is<"Store">;

def : Form<St, [{.mmio sem=.relaxed|.release scope=.sys space=.global?
                 t=AccessType}],
           "a: write [space], b: {bare wide t * 1}", "8.2 sm_70",
           AccessRules<".release">.mmio>,
      Does<[Volatile, When<".release", Ordering>]>,
      Deviates<"ptxas takes '.release' on sm_70; the manual asks for sm_75.">,
      Is<"Store">;

let effects = [Ordering] in {
  defvar modifiers = [{.weak|.cluster? space=SharedSpace?
                       .mbarrier::complete_tx::bytes vec=.v2|.v4?
                       t=.b32|.b64|.b128|Int32Type|Int64Type|.f32|.f64}];
  defvar common = [
    Requires<"!.cluster || !SharedCta",
             "'.cluster' needs '.shared::cluster' or a generic address">,
    VectorFits128Bits, WideAddress<"a">, WideAddress<"mbar", "space">,
    Needs<".b128", "9.2">
  ];
  def : Form<StAsync, modifiers,
             "a: write narrow [space], b: t, mbar?: update narrow [space]",
             "8.1 sm_90",
             common # [Requires<"has(mbar) || !(vec || .b128)",
                                "the mbarrier's address must follow 'b'">]>,
        Deviates<"ptxas also takes '.shared::cta', a scalar with '.v2' or "
                 "'.v4', and a scalar store without 'mbar'.">;
  def : Form<StAsync, modifiers,
             [{a: write narrow [space], b: {t * num(vec)},
               mbar: update narrow [space]}], "8.1 sm_90",
             common # [Requires<"!.b128", "'.b128' takes no braces here">]>,
        Deviates<"ptxas also takes '.shared::cta'.">;

  def : Form<StAsync, [{.mmio? sem=.weak|.release? scope=.gpu|.sys?
                        space=.global? t=ByteType|BitType|IntType|.f32|.f64}],
             "a: write narrow [space], b: t", "8.1 sm_90", [
    Requires<"!.release || scope", "'.release' needs '.gpu' or '.sys'">,
    Requires<"!.weak || !scope", "'.weak' takes no scope">,
    Requires<"!.mmio || .release && .sys", "'.mmio' needs '.release.sys'">,
    WideAddress<"a">, Needs<".release|.global", "8.7 sm_100">
  ]>, Deviates<"ptxas does not insist on '.release' and a scope.">;
}

def : Form<StBulk, ".weak? space=.shared::cta?",
           [{a: write narrow [space], size: u64 or u32 in 0..16777216/8,
             initval: imm u64 in 0}], "8.6 sm_100", [
  Requires<"!space || !isvar(a)",
           "'.shared::cta' needs the address in a register; 'mov' it into one">,
  WideAddress<"a">,
  Needs<"isreg(size) && bits(typeof(size)) == 32", "9.0", "a 32-bit size">
]>, Deviates<"ptxas fails on a variable's name with '.shared::cta'.">;

//===----------------------------------------------------------------------===//
// Cache control
//===----------------------------------------------------------------------===//

defvar shortAddressRemoved =
    Removed<"isreg(a) && bits(typeof(a)) < 32 && !.local", "1.0 sm_100",
            "give the address 32 or 64 bits">;

let effects = [Volatile], rules = [shortAddressRemoved] in {
  def : Form<Prefetch, "space=.global|.local? level=.L1|.L2", "a: [space]",
             "2.0 sm_20">;
  let rules = []<Rule> in
  def : Form<Prefetch, "space=.global? .L1::32B .valid_addr", "a: [space]",
             "9.4 sm_90">;
  def : Form<Prefetch,
             "space=.global? priority=.L2::evict_last|.L2::evict_normal",
             "a: [space]", "7.4 sm_80">,
        Deviates<"ptxas also takes a generic address.">;
  let rules = [WideAddress<"a">] in
  def : Form<Prefetch, "space=.const|.param? .tensormap",
             "a: read narrow [space]", "8.0 sm_90">;
  let rules = [shortAddressRemoved,
               Requires<"!isvar(a) || spaceof(a) == global",
                        "the variable must be in '.global'">] in
  def : Form<Prefetchu, "level=.L1", "a: [generic]", "2.0 sm_20">;

  def : Form<Applypriority, "space=.global? priority=.L2::evict_normal",
             "a: [space], size: imm u32 in 128", "7.4 sm_80">;
  // The memory holds indeterminate values afterwards, which counts as a write.
  def : Form<Discard, "space=.global? level=.L2",
             "a: write [space], size: imm u32 in 128", "7.4 sm_80">;
}

def PolicyPrimary : OrderedGroup<[{.L2::evict_last .L2::evict_normal
                                   .L2::evict_first .L2::evict_unchanged}]>;
def PolicySecondary : Group<".L2::evict_first .L2::evict_unchanged">;

defvar policySizesInOrder =
    Requires<[{!isimm(primary_size) || !isimm(total_size) ||
               value(primary_size) <= value(total_size) ||
               value(total_size) < 0}],
             "the primary size may not exceed the total size">;

def : Form<Createpolicy, [{^mode=.range space=.global? primary=PolicyPrimary
                           secondary=PolicySecondary? t=.b64}],
           [{out cache_policy: u64, a: narrow [space], primary_size: u32,
             total_size: u32}], "7.4 sm_80",
           [WideAddress<"a">, policySizesInOrder]>;
def : Form<Createpolicy, [{^mode=.range .fabric space=.global?
                           primary=PolicyPrimary secondary=PolicySecondary?
                           t=.b64}],
           [{out cache_policy: u64, [aLe: reg u32, aOff: reg u64],
             primary_size: u32, total_size: u32}], "9.4 sm_100",
           [policySizesInOrder]>,
      Deviates<"ptxas also takes '.global'.">;
def : Form<Createpolicy, [{^mode=.fractional primary=PolicyPrimary
                           secondary=PolicySecondary? t=.b64}],
           "out cache_policy: u64, fraction?: f32", "7.4 sm_80">;
def : Form<Createpolicy, "^mode=.cvt level=.L2 t=.b64",
           "out cache_policy: u64, access_property: u64", "7.4 sm_80">;
