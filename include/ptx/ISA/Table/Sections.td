//===- Sections.td - Links to the manual -------------------*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The anchors are those of the manual of PTX ISA 9.2, in its order.
//
//===----------------------------------------------------------------------===//

/// Sections whose anchor is `prefix` and then the mnemonic, with dashes.
multiclass SectionsIn<string prefix, list<Instruction> instructions> {
  foreach inst = instructions in
    def : ManualSection<
        prefix # "-" # !subst("_", "-", !subst(".", "-", inst.mnemonic)),
        [inst]>;
}

defm : SectionsIn<"integer-arithmetic-instructions", [
    Add, Sub, Mul, Mad, Mul24, Mad24, Sad, Div, Rem, Abs, Neg, Min, Max, Popc,
    Clz, Bfind, Fns, Brev, Bfe, Bfi, Szext, Bmsk, Dp4a, Dp2a]>;
defm : SectionsIn<"extended-precision-arithmetic-instructions", [
    AddCc, Addc, SubCc, Subc, MadCc, Madc]>;
defm : SectionsIn<"floating-point-instructions", [
    Testp, Copysign, Add, Sub, Mul, Fma, Mad, Div, Abs, Neg, Min, Max, Rcp,
    RcpApproxFtzF64, Sqrt, Rsqrt, RsqrtApproxFtzF64, Sin, Cos, Lg2, Ex2, Tanh]>;
defm : SectionsIn<"half-precision-floating-point-instructions", [
    Add, Sub, Mul, Fma, Neg, Abs, Min, Max, Tanh, Ex2]>;
defm : SectionsIn<"mixed-precision-floating-point-instructions", [
    Add, Sub, Fma]>;
defm : SectionsIn<"comparison-and-selection-instructions", [
    Set, Setp, Selp, Slct]>;
defm : SectionsIn<"half-precision-comparison-instructions", [Set, Setp]>;
defm : SectionsIn<"logic-and-shift-instructions", [
    And, Or, Xor, Not, Cnot, Lop3, Shf, Shl, Shr]>;
defm : SectionsIn<"data-movement-and-conversion-instructions", [Mov]>;
def : ManualSection<"data-movement-and-conversion-instructions-mov-2", [Mov]>;
defm : SectionsIn<"data-movement-and-conversion-instructions", [
    Shfl, ShflSync, Prmt, Ld, LdGlobalNc, Ldu, St, StAsync, StBulk]>;
def : ManualSection<"data-movement-and-conversion-instructions-multimem", [
    MultimemLdReduce, MultimemSt, MultimemRed]>;
def : ManualSection<
    "data-movement-and-conversion-instructions-prefetch-prefetchu",
    [Prefetch, Prefetchu]>;
defm : SectionsIn<"data-movement-and-conversion-instructions", [
    Applypriority, Discard, Createpolicy, Isspacep, Cvta, Cvt, CvtPack, Mapa,
    Getctarank, CpAsync, CpAsyncCommitGroup]>;
def : ManualSection<
    "data-movement-and-conversion-instructions-cp-async-wait-group",
    [CpAsyncWaitGroup, CpAsyncWaitAll]>;
defm : SectionsIn<"data-movement-and-conversion-instructions", [
    CpAsyncBulk, CpReduceAsyncBulk, CpAsyncBulkPrefetch, MultimemCpAsyncBulk,
    MultimemCpReduceAsyncBulk, CpAsyncBulkTensor, CpReduceAsyncBulkTensor,
    CpAsyncBulkPrefetchTensor, CpAsyncBulkCommitGroup, CpAsyncBulkWaitGroup,
    TensormapReplace]>;
defm : SectionsIn<"texture-instructions", [Tex, Tld4, Txq, Istypep]>;
defm : SectionsIn<"surface-instructions", [Suld, Sust, Sured, Suq]>;
defm : SectionsIn<"control-flow-instructions", [Bra, BrxIdx, Call, Ret, Exit]>;
def : ManualSection<
    "parallel-synchronization-and-communication-instructions-bar",
    [Bar, Barrier]>;
defm : SectionsIn<"parallel-synchronization-and-communication-instructions", [
    BarWarpSync, BarrierCluster]>;
def : ManualSection<
    "parallel-synchronization-and-communication-instructions-membar",
    [Membar, Fence]>;
defm : SectionsIn<"parallel-synchronization-and-communication-instructions", [
    Atom, Red, RedAsync, Vote, VoteSync, MatchSync, Activemask, ReduxSync,
    Griddepcontrol, ElectSync, MbarrierInit, MbarrierInval, MbarrierExpectTx,
    MbarrierCompleteTx, MbarrierArrive, MbarrierArriveDrop,
    CpAsyncMbarrierArrive]>;
def : ManualSection<
    "parallel-synchronization-and-communication-instructions-mbarrier-test-wait-try-wait",
    [MbarrierTestWait, MbarrierTryWait]>;
defm : SectionsIn<"parallel-synchronization-and-communication-instructions", [
    MbarrierPendingCount, TensormapCpFenceproxy, ClusterlaunchcontrolTryCancel,
    ClusterlaunchcontrolQueryCancel]>;
def : ManualSection<"warp-level-matrix-instructions-wmma-ld", [WmmaLoad]>;
def : ManualSection<"warp-level-matrix-instructions-wmma-st", [WmmaStore]>;
defm : SectionsIn<"warp-level-matrix-instructions", [
    WmmaMma, Mma, Ldmatrix, Stmatrix, Movmatrix]>;
def : ManualSection<"warp-level-matrix-instructions-sparse-mma", [
    MmaSp, MmaSpOrderedMetadata]>;
def : ManualSection<
    "asynchronous-warpgroup-level-matrix-instructions-wgmma-mma",
    [WgmmaMmaAsync]>;
def : ManualSection<
    "asynchronous-warpgroup-level-matrix-instructions-wgmma-mma-sp",
    [WgmmaMmaAsyncSp]>;
defm : SectionsIn<"asynchronous-warpgroup-level-matrix-instructions", [
    WgmmaFence, WgmmaCommitGroup, WgmmaWaitGroup]>;
def : ManualSection<
    "tcgen05-instructions-tcgen05-alloc-dealloc-relinquish-alloc-permit",
    [Tcgen05Alloc, Tcgen05Dealloc, Tcgen05RelinquishAllocPermit]>;
defm : SectionsIn<"tcgen05-instructions", [
    Tcgen05Ld, Tcgen05St, Tcgen05Wait, Tcgen05Cp, Tcgen05Shift]>;
def : ManualSection<"tcgen05-mma-instructions-mma", [Tcgen05Mma]>;
def : ManualSection<"tcgen05-mma-instructions-mma-sp", [Tcgen05MmaSp]>;
def : ManualSection<"tcgen05-mma-instructions-mma-ws", [Tcgen05MmaWs]>;
def : ManualSection<"tcgen05-mma-instructions-mma-ws-sp", [Tcgen05MmaWsSp]>;
def : ManualSection<"tcgen05-special-sync-operations-fence", [Tcgen05Fence]>;
def : ManualSection<"tcgen-async-sync-operations-commit", [Tcgen05Commit]>;
defm : SectionsIn<"stack-manipulation-instructions", [
    Stacksave, Stackrestore, Alloca]>;
def : ManualSection<"scalar-video-instructions-vadd-vsub-vabsdiff-vmin-vmax", [
    Vadd, Vsub, Vabsdiff, Vmin, Vmax]>;
def : ManualSection<"scalar-video-instructions-vshl-vshr", [Vshl, Vshr]>;
defm : SectionsIn<"scalar-video-instructions", [Vmad, Vset]>;
def : ManualSection<
    "simd-video-instructions-vadd2-vsub2-vavrg2-vabsdiff2-vmin2-vmax2",
    [Vadd2, Vsub2, Vavrg2, Vabsdiff2, Vmin2, Vmax2]>;
defm : SectionsIn<"simd-video-instructions", [Vset2]>;
def : ManualSection<
    "simd-video-instructions-vadd4-vsub4-vavrg4-vabsdiff4-vmin4-vmax4",
    [Vadd4, Vsub4, Vavrg4, Vabsdiff4, Vmin4, Vmax4]>;
defm : SectionsIn<"simd-video-instructions", [Vset4]>;
defm : SectionsIn<"miscellaneous-instructions", [
    Brkpt, Nanosleep, Pmevent, Trap, Setmaxnreg]>;
