//===- Tcgen05.td - Fifth-generation tensor cores -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Fifth-generation tensor cores" in {
  def Tcgen05Alloc : Instruction<"tcgen05.alloc", "Allocates tensor memory">;
  def Tcgen05Dealloc : Instruction<"tcgen05.dealloc", "Frees tensor memory">;
  def Tcgen05RelinquishAllocPermit
      : Instruction<"tcgen05.relinquish_alloc_permit",
                    "Gives up the right to allocate tensor memory">;
  def Tcgen05Ld
      : Instruction<"tcgen05.ld", "Starts a load from tensor memory"> {
    let asyncFamily = "tcgen05";
  }
  def Tcgen05St : Instruction<"tcgen05.st", "Starts a store to tensor memory">;
  def Tcgen05Wait
      : Instruction<"tcgen05.wait",
                    "Waits for loads from or stores to tensor memory"> {
    let stem = "tcgen05";
    let pattern = "tcgen05.wait::*";
    let asyncFamily = "tcgen05";
  }
  def Tcgen05Cp
      : Instruction<"tcgen05.cp",
                    "Starts a copy from shared to tensor memory">;
  def Tcgen05Shift
      : Instruction<"tcgen05.shift",
                    "Starts moving the rows of a matrix down">;
  def Tcgen05Mma
      : Instruction<"tcgen05.mma",
                    "Starts a matrix multiply-accumulate in tensor memory">;
  def Tcgen05MmaSp
      : Instruction<"tcgen05.mma.sp",
                    "Starts a sparse multiply-accumulate in tensor memory"> {
    let stem = "tcgen05.mma";
  }
  def Tcgen05MmaWs
      : Instruction<"tcgen05.mma.ws",
                    "Starts a weight-stationary multiply-accumulate">;
  def Tcgen05MmaWsSp
      : Instruction<"tcgen05.mma.ws.sp",
                    "Starts a sparse weight-stationary multiply-accumulate"> {
    let stem = "tcgen05.mma.ws";
  }
  def Tcgen05Fence
      : Instruction<"tcgen05.fence",
                    "Orders tensor core operations around a synchronization"> {
    let stem = "tcgen05";
    let pattern = "tcgen05.fence::*";
  }
  def Tcgen05Commit
      : Instruction<"tcgen05.commit",
                    "Arrives at an mbarrier once earlier operations finish">;
}

defvar Tcgen05Targets = "8.6 sm_100a|sm_110a; 8.8 sm_100f|sm_110f";
/// The same chips without their family-specific targets.
defvar Tcgen05ArchTargets = "8.6 sm_100a|sm_103a|sm_107a|sm_110a";

//===----------------------------------------------------------------------===//
// Allocation
//===----------------------------------------------------------------------===//

let effects = [Convergent, Ordering] in {
  defvar nCols = "nCols: u32 in 32|64|128|256|512";
  def : Form<Tcgen05Alloc, "CtaGroup .sync .aligned space=.shared::cta? .b32",
             "dst: write narrow [space], " # nCols, Tcgen05Targets,
             [WideAddress<"dst">]>;
  def : Form<Tcgen05Dealloc, "CtaGroup .sync .aligned .b32",
             "taddr: u32, " # nCols, Tcgen05Targets>;

  defvar wholeUnits =
      Requires<"!isimm(nCols) || value(nCols) >= 32 && value(nCols) % 32 == 0",
               "the number of columns must be a positive multiple of 32">;
  let deviation = "ptxas sets no upper limit on 'nCols'." in {
    def : Form<Tcgen05Alloc,
               ".exclusive CtaGroup .sync .aligned space=.shared::cta? .b32",
               "dst: write narrow [space], nCols: u32", "9.4 sm_100f|sm_110f",
               [wholeUnits, WideAddress<"dst">]>;
    def : Form<Tcgen05Dealloc, ".exclusive CtaGroup .sync .aligned .b32",
               "taddr: u32, nCols: u32", "9.4 sm_100f|sm_110f", [wholeUnits]>;
  }

  def : Form<Tcgen05RelinquishAllocPermit, "CtaGroup .sync .aligned", "",
             Tcgen05Targets>;
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

def Tcgen05Repeat : Group<".x1 .x2 .x4 .x8 .x16 .x32 .x64 .x128">;
def Tcgen05Shape : Group<".16x64b .16x128b .16x256b .32x32b", [
  Requires<"m(shape) * n(shape) * num(num) / 1024 <= 128",
           "'.16x128b' repeats at most 64 times, and '.16x256b' 32 times">]>;

// A shape is lanes by bits, and a register of the warp holds 1024 bits.
def Tcgen05Fragment
    : WarpFragment<"nopred b32", "m(shape) * n(shape) * num(num)">;

let effects = [Convergent, Ordering, AsyncResult] in {
  def : Form<Tcgen05Ld, [{.sync .aligned shape=Tcgen05Shape num=Tcgen05Repeat
                          .pack::16b? .b32}],
             !strconcat("out r: ", Tcgen05Fragment.text,
                        ", taddr: read [tmem]"),
             Tcgen05Targets>;
  def : Form<Tcgen05Ld, [{.sync .aligned shape=.16x32bx2 num=Tcgen05Repeat
                          .pack::16b? .b32}],
             [{out r: {exact nopred b32 * num(num)}, taddr: read [tmem],
               immHalfSplitoff: imm s32}], Tcgen05Targets>;

  foreach type = [".abs? .NaN? dtype=.f32", "dtype=Int32Type"] in
    def : Form<Tcgen05Ld, [{^.red .sync .aligned shape=.32x32b|.16x32bx2
                            num=.x2|.x4|.x8|.x16|.x32|.x64|.x128
                            op=.min|.max }] # type,
               [{out r: {exact nopred b32 * num(num)}, out redval: b32,
                 taddr: read [tmem],
                 immHalfSplitoff: imm s32 if (.16x32bx2)}],
               "8.8 sm_103f|sm_110f">;

  defvar compress = [{^.spcompress .sync .aligned shape=.32x32b
                      num=.x4|.x8|.x16|.x32|.x64|.x128 op=.min|.max
                      .sp::2:4 .abs? }];
  defvar compressed = [{out mdata: {exact nopred b32
                                    * ((num(num) + 31) / 32)},
                        out cdata: {exact nopred b32 * (num(num) / 2)}, }];
  def : Form<Tcgen05Ld, compress # "dtype=.f32 .b2",
             compressed # "taddr: read [tmem]", "9.4 sm_107a">;
  def : Form<Tcgen05Ld, "^.red " # compress # ".NaN? dtype=.f32 .b2",
             compressed # "out redval: b32, taddr: read [tmem]", "9.4 sm_107a">;
}

let effects = [Convergent, Ordering] in {
  def : Form<Tcgen05St, [{.sync .aligned shape=Tcgen05Shape num=Tcgen05Repeat
                          .unpack::16b? .b32}],
             !strconcat("taddr: write [tmem], r: ", Tcgen05Fragment.text),
             Tcgen05Targets>;
  def : Form<Tcgen05St, [{.sync .aligned shape=.16x32bx2 num=Tcgen05Repeat
                          .unpack::16b? .b32}],
             [{taddr: write [tmem], immHalfSplitoff: imm s32,
               r: {exact nopred b32 * num(num)} }], Tcgen05Targets>;
}

def : Form<Tcgen05Wait, "^.wait::ld|.wait::st .sync .aligned", "",
           Tcgen05Targets>,
      Does<[Convergent, Ordering, When<".wait::ld", AwaitsResults>]>;

//===----------------------------------------------------------------------===//
// Data movement
//===----------------------------------------------------------------------===//

foreach shape = ["shape=.128x256b|.4x256b|.128x128b",
                 "shape=.64x128b multicast=.warpx2::02_13|.warpx2::01_23",
                 "shape=.32x128b multicast=.warpx4"] in
  def : Form<Tcgen05Cp,
             "CtaGroup " # shape #
                 " dstfmt=.b8x16? srcfmt=MatrixPackedFormat?",
             "taddr: write [tmem], sDesc: u64", Tcgen05Targets,
             [Requires<"dstfmt && srcfmt || !dstfmt && !srcfmt",
                       "decompression needs '.b8x16' and a source format">]>,
        Does<[Ordering, ReadsMemory]>;

def : Form<Tcgen05Shift, "CtaGroup .down", "taddr: update [tmem]",
           Tcgen05ArchTargets>,
      Does<[Ordering]>;

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

def Tcgen05Kind
    : Group<".kind::f16 .kind::tf32 .kind::f8f6f4 .kind::i8 .kind::ti16", [
  Needs<".kind::i8", "8.6 sm_100a|sm_110a">,
  Needs<".kind::ti16", "9.4 sm_107f">]>;
def Tcgen05ScaledKind : Group<".kind::mxf8f6f4 .kind::mxf4 .kind::mxf4nvf4", [
  Needs<".kind::mxf4nvf4", "8.7">,
  Requires<[{!.kind::mxf8f6f4 || !scale || .scale_vec::1X|.block32}],
           "'.kind::mxf8f6f4' takes only '.scale_vec::1X' or '.block32'">,
  Requires<[{!.kind::mxf4 || !scale || .scale_vec::2X|.block32}],
           "'.kind::mxf4' takes only '.scale_vec::2X' or '.block32'">,
  Requires<"!.kind::mxf4nvf4 || scale && !.scale_vec::1X",
           "'.kind::mxf4nvf4' needs '.scale_vec::2X', '.scale_vec::4X', "
           "'.block16' or '.block32'">]>;
def Tcgen05ScaleSize
    : Group<".scale_vec::1X .scale_vec::2X .scale_vec::4X .block16 .block32", [
  Needs<".scale_vec::1X|.scale_vec::2X|.scale_vec::4X", Tcgen05ArchTargets>,
  Needs<".block16|.block32", "8.8">]>;

/// The uses of the collector buffers with these names.
class Tcgen05Collector<list<string> buffers, list<Rule> groupRules = []>
    : Group<!interleave(!foreach(buffer, buffers,
                !interleave(!foreach(use, ["fill", "use", "lastuse", "discard"],
                    ".collector::" # buffer # "::" # use), " ")), " "),
            groupRules>;

def Tcgen05CollectorA : Tcgen05Collector<["a"]>;
def Tcgen05CollectorB
    : Tcgen05Collector<["b"], [Needs<"Tcgen05CollectorB", "9.4 sm_107f">]>;
def Tcgen05CollectorWs : Tcgen05Collector<["b0", "b1", "b2", "b3"]>;
def Tcgen05ShiftA : Group<".ashift", [
  Requires<"!.ashift || !(.collector::a::fill|.collector::a::use)",
           "'.ashift' cannot keep A in the collector; use '::lastuse' or "
           "'::discard'">]>;

/// Products take tensor memory addresses only in '.b32' registers.
class Tcgen05BitsAddress<string operand>
    : Requires<"!isreg(" # operand # ") || typeof(" # operand # ") == b32",
               "the address '" # operand # "' must be in a '.b32' register">;

/// The forms with A in shared memory and in tensor memory. `last` are the
/// operands after A, and only the second form has the slots `tmemSlots`.
multiclass Tcgen05Product<Instruction inst, string slots, string last,
                          list<Rule> rules = [], string tmemSlots = "",
                          string since = Tcgen05Targets> {
  defvar addresses = ["dTmem"] # !filter(name,
      ["spMetaTmem", "bDecompressMetadata", "scaleATmem", "scaleBTmem"],
      !ge(!find(last, name), 0));
  defvar allRules = rules # !foreach(name, addresses, Tcgen05BitsAddress<name>);
  def : Form<inst, slots, "dTmem: update [tmem], aDesc: u64, " # last, since,
             allRules>;
  def : Form<inst, slots # " " # tmemSlots,
             "dTmem: update [tmem], aTmem: read [tmem], " # last, since,
             allRules # [Tcgen05BitsAddress<"aTmem">]>;
}

// They read shared memory through descriptors; '.ashift' also writes A.
let effects = [Ordering, ReadsMemory, When<".ashift", WritesMemory>] in {
  defvar collectors = " Tcgen05CollectorA? Tcgen05CollectorB?";
  defvar plain = "CtaGroup kind=Tcgen05Kind" # collectors;
  defvar scaled = [{CtaGroup kind=Tcgen05ScaledKind .block_scale
                    scale=Tcgen05ScaleSize?}] # collectors;
  defvar stationary = ".cta_group::1 kind=Tcgen05Kind Tcgen05CollectorWs?";

  defvar dense = "bDesc: u64, idesc: u32, ";
  defvar sparse = "bDesc: u64, spMetaTmem: read [tmem], idesc: u32, ";
  defvar compressed = [{bCompressedDesc: u64, bDecompressMetadata: read [tmem],
                        idesc: u32, }];

  defvar mask = [{disableOutputLane?:
                      {exact nopred b32 * (4 * num(CtaGroup))},
                  enableInputD: pred}];
  defvar scaleD = [{, scaleInputD?: imm u32 in 0..15
                        if (.kind::f16|.kind::tf32)}];
  defvar scales = [{scaleATmem: read [tmem], scaleBTmem: read [tmem],
                    enableInputD: pred}];
  defvar zeroColumns = "enableInputD: pred, zeroColumnMaskDesc?: u64";

  defvar scaleDRules = [
    Needs<"has(scaleInputD)", "8.6 sm_100a; 8.8 sm_100f", "scaling D">];
  defm : Tcgen05Product<Tcgen05Mma, plain, dense # mask # scaleD, scaleDRules,
                        "Tcgen05ShiftA?">;
  defm : Tcgen05Product<Tcgen05MmaSp, ".sp " # plain, sparse # mask # scaleD,
                        scaleDRules, "Tcgen05ShiftA?">;

  let deviation = "ptxas takes '.scale_vec' on more targets than sm_100a." in {
    defm : Tcgen05Product<Tcgen05Mma, scaled, dense # scales>;
    defm : Tcgen05Product<Tcgen05MmaSp, ".sp " # scaled, sparse # scales,
                          [Needs<".kind::mxf4|.kind::mxf4nvf4",
                                 Tcgen05ArchTargets>]>;
  }

  defm : Tcgen05Product<Tcgen05Mma,
                        "CtaGroup kind=.kind::f8f6f4 .decompress::lut::b" #
                            collectors,
                        compressed # mask, since = "9.4 sm_107f">;
  defm : Tcgen05Product<Tcgen05Mma,
                        [{CtaGroup kind=.kind::mxf8f6f4 .block_scale
                          .decompress::lut::b scale=.block32?}] # collectors,
                        compressed # scales, since = "9.4 sm_107f">;

  defm : Tcgen05Product<Tcgen05MmaWs, stationary, dense # zeroColumns>;
  defm : Tcgen05Product<Tcgen05MmaWsSp, ".sp " # stationary,
                        sparse # zeroColumns>;
}

//===----------------------------------------------------------------------===//
// Synchronization
//===----------------------------------------------------------------------===//

def : Form<Tcgen05Fence,
           "^.fence::before_thread_sync|.fence::after_thread_sync", "",
           Tcgen05Targets>,
      Does<[Ordering]>;

def Tcgen05Multicast : Group<[{.multicast::cluster .multicast::cluster::16b
                               .multicast::cluster::32b}], [
  Needs<".multicast::cluster::16b", "9.4">,
  Needs<".multicast::cluster::32b", "9.4 sm_107f">]>;

def : Form<Tcgen05Commit, [{CtaGroup .mbarrier::arrive::one
                            .sync_restrict::shared::read::mma::a?
                            space=.shared::cluster? multicast=Tcgen05Multicast?
                            .b64}],
           [{mbar: update narrow [space],
             ctaMask: (.multicast::cluster::32b ? u32 : u16)
                      in 0..4294967295 if (multicast)}],
           Tcgen05Targets,
           [Needs<".sync_restrict::shared::read::mma::a", "9.4 sm_107f">,
            Requires<[{!isimm(ctaMask) || .multicast::cluster::32b ||
                       value(ctaMask) <= 65535}],
                     "a mask of over 16 bits needs '.multicast::cluster::32b'">,
            WideAddress<"mbar">]>,
      Does<[Ordering]>;
