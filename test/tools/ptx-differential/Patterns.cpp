//===- Patterns.cpp - What random programs are made of --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Patterns.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::differential;

// Long patterns span several literals.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)

static constexpr StringLiteral integers[] = {
    "<add|sub|min|max>.$s$w $X, $x, $x;",
    "<add|sub>.$s$w $X, #x, $x;",
    "<add|sub>.sat.s32 $R, $r, $r;",
    "mul.<lo|hi>.$s$w $X, $x, $x;",
    "mad.<lo|hi>.$s$w $X, $x, $x, $x;",
    "mul.wide.$s16 $R, $h, $h;",
    "mul.wide.$s32 $D, $r, $r;",
    "mad.wide.$s32 $D, $r, $r, $d;",
    "mul24.<lo|hi>.$s32 $R, $r, $r;",
    "sad.$s$w $X, $x, $x, $x;",
    "<abs|neg>.s$w $X, $x;",
    "<div|rem>.$s$w $X, $x, <1|2|3|7|8|100>;",
    "<and|or|xor>.b$w $X, $x, $x;",
    "<not|cnot>.b$w $X, $x;",
    "<shl.b|shr.u|shr.s>$w $X, $x, <$r|0|1|5|15|16|31|32|63|64>;",
    "shf.<l|r>.<wrap|clamp>.b32 $R, $r, $r, $r;",
    "<popc.b|clz.b|bfind.$s>32 $R, $r;",
    "<popc.b|clz.b|bfind.$s>64 $R, $d;",
    "brev.b32 $R, $r;",
    "bfe.$s32 $R, $r, <0|3|24|31>, <0|1|8|32>;",
    "bfi.b64 $D, $d, $d, <0|7|40>, <1|16|33>;",
    "lop3.b32 $R, $r, $r, $r, <0x96|0xe8|0xca|0x01>;",
    "prmt.b32 $R, $r, $r, $r;",
    "dp4a.$s32.<s|u>32 $R, #r, #r, #r;",
    "cvt.$s32.<s|u><8|16> $R, &h;",
    "cvt.$s64.<s|u>32 $D, $r;",
    "cvt<|.sat>.$s32.<s|u>64 $R, $d;",
    "cvt<|.sat>.$s<8|16>.<s|u>32 $H, $r;",
    // The registers are wider than the types.
    "cvt.$s<8|16>.<s|u>32 &R, $r;",
    "cvt.$s32.<s|u><8|16|32> <&R|&D>, &d;",
};

static constexpr StringLiteral predicates[] = {
    "setp.<eq|ne|lt|le|gt|ge>.$s$w $P, $x, $x;",
    "setp.<lt|ge>.s$w $P, #x, #x;",
    "setp.<lt|ne>.$s32 $P/$P, $r, $r;",
    "setp.<gt|le>.<and|or|xor>.$s$w $P/$P, $x, $x, <|!>$p;",
    "setp.<lt|geu|num>.f32 $P, $f, $f;",
    "set.<lt|eq>.u32.$s$w $R, $x, $x;",
    "<and|or|xor>.pred $P, $p, $p;",
    "<not|mov>.pred $P, $p;",
    "mov.pred $P, <0|1>;",
    "selp.b$w $X, $x, $x, $p;",
    "selp.f32 $F, $f, $f, $p;",
    "slct.b$w.s32 $X, $x, $x, $r;",
};

static constexpr StringLiteral floats[] = {
    "<add|sub|mul|div>.<rn|rz>.f32 $F, $f, $f;",
    "<add|mul>.rn.f32 &R, &r, $f;",
    "fma.rn.f32 $F, $f, $f, $f;",
    "<min|max>.f32 $F, $f, $f;",
    "<add|mul>.rn.f64 $G, $g, $g;",
    "add.rn.f16 $H, #h, #h;",
    "fma.rn.f16x2 &R, &r, &r, &r;",
    "cvt.rn.<f32.$s32 $F|f64.$s32 $G>, &r;",
    "cvt.rzi.$s32.f32 $R, #f;",
    "cvt.f64.f32 $G, #f;",
    "cvt.rn.f16.f32 $H, #f;",
    "mov.b32 <$F, #r|$R, #f>;",
    "mov.b64 <$G, #d|$D, #g>;",
    "mov.<f32 $F, $f|f64 $G, $g>;",
};

static constexpr StringLiteral copies[] = {
    "mov.b$w $X, $x;",
    "mov.b$w $X, #x;",
    "mov.u$w $X, <0|1|2|-1>;",
    "mov.u32 $R, <%tid.x|%laneid|%ntid.x|%lanemask_lt>;",
    "mov.b64 $D, {<#r, #r|&r, 7>};",
    "mov.b64 {$R, <$R|_>}, #d;",
    "mov.b32 $R, {#h, #h};",
    "mov.b32 {<$H|_>, $H}, #r;",
    "mov.b64 $D, {#h, #h, #h, #h};",
    "mov.b128 %wide, {#d, #d};",
    "mov.b128 {$D, $D}, %wide;",
    "mov.v2.b32 %v2, {#r, #r};",
    "mov.v2.b32 %v2, {%v2.y, %v2.x};",
    "mov.v2.b32 {&R, &R}, %v2;",
    "mov.v4.b32 %v4, {%v4.w, #r, %v4.x, #r};",
};

/// Without these, most results would be overwritten before anything sees them.
static constexpr StringLiteral observations[] = {
    "mad.lo.u32 %sum, %sum, 31, #r;",
    "$?add.u32 %sum, %sum, #r;",
    "@$p xor.b32 %sum, %sum, 0x5a5a$n;",
    "mov.b64 {%t, _}, #d; mad.lo.u32 %sum, %sum, 33, %t;",
};

static constexpr StringLiteral carries[] = {
    "$?<add|sub>.cc.u32 $R, $r, $r;",
    "$?<add|sub>.cc.u64 $D, $d, $d;",
    "$?<addc|subc><|.cc>.u32 $R, $r, $r;",
    "$?<addc|subc><|.cc>.u64 $D, $d, $d;",
    "$?<mad|madc>.<lo|hi>.cc.u32 $R, $r, $r, $r;",
    "addc.u32 %sum, %sum, %sum;",
    "add.cc.u32 $R, #r, $r; $?addc.cc.u32 $R, #r, $r; addc.u32 $R, $r, 0;",
    "sub.cc.u64 $D, #d, $d; subc.cc.u64 $D, $d, #d; $?subc.u32 $R, 0, 0;",
    "mad.lo.cc.u32 $R, #r, #r, $r; madc.hi.cc.u32 $R, #r, #r, $r;"
    "addc.u32 %sum, %sum, 0;",
    // Once the two equal writers are merged, two flags are live at once.
    "add.cc.u32 %t, %r0, %r1; addc.u32 %r2, %r2, 0; sub.cc.u32 %t, #r, $r;"
    "subc.u32 %r3, %r3, 0; add.cc.u32 %t, %r0, %r1; addc.u32 %sum, %sum, %t;",
    "@$p bra else$n; add.cc.u32 $R, #r, $r; bra end$n;"
    "else$n: $?sub.cc.u32 $R, #r, $r; end$n: addc.u32 $R, $r, $r;",
};

static constexpr StringLiteral memory[] = {
    "$?ld<.global|.volatile.global>.b$w &X, [%mine+<0|8|16|72>];",
    "$?ld.global.nc.b$w &X, [%mine+<64|72>];",
    "$?st<.global|.volatile.global>.b$w [%mine+<0|8|16>], <&x|7>;",
    "$?ld.global.$s<8|16|32> <&R|&D>, [%mine+<0|4|8>];",
    "$?ld.global.$s8 &H, [%mine+<0|1|9>];",
    "$?st.global.u<8|16> [%mine+<0|2|10>], <&h|&r|&d>;",
    "$?ld.global.v2.b32 <%v2|{$R, $R}>, [%mine+<0|8>];",
    "$?ld.global.v4.b32 <%v4|{&R, &R, &R, &R}>, [%mine+<0|16|64>];",
    "$?ld.global.v2.$s8 {&R, &R}, [%mine+<0|2>];",
    "$?st.global.<v2.b32 [%mine+8], %v2|v4.b32 [%mine], %v4>;",
    "$?<ld.global.b128 %wide, [%mine]|st.global.b128 [%mine+16], %wide>;",
    "and.b64 %at, #d, 24; add.u64 %at, %at, %mine;"
    "$?<ld.global.b32 &R, [%at+4]|st.global.b32 [%at], &r>;",
    "add.s64 %at, %mine, <8|24>; $?ld.global.b32 &R, [%at+<-8|-4|4>];",
    "cvta.global.u64 %at, %mine; $?<ld.b64 $D, [%at]|st.b32 [%at+4], &r>;",
    "$?atom.global.<add.u32|exch.b32|max.s32> &R, [%mine+<0|4>], $r;",
    "$?red.global.add.u32 [%all+8192], $r;",
    "ld.global.b32 %t, [%mine]; $?st.global.b32 [%mine], &r;"
    "ld.global.b32 &R, [%mine]; add.u32 %sum, %sum, %t;",
    "$?<ld.local.b$w &X, [frame+<0|8>]|st.local.b$w [frame+<0|8>], &x>;",
    "{ .reg .b64 base; mov.u64 base, frame; and.b64 %at, #d, 12;"
    "add.u64 %at, %at, base;"
    "$?<ld.local.b32 &R, [%at]|st.local.b32 [%at], &r>; }",
    "cvta.local.u64 %at, frame; $?<ld.b32 &R, [%at+4]|st.b64 [%at], #d>;",
    "$?ld.const.b32 &R, [table+<0|4|12>];",
};

/// Nothing takes the address of these variables, so they can become values.
static constexpr StringLiteral localVariables[] = {
    "$?<ld.local.b$w &X, [cells+<0|8>]|st.local.b$w [cells+<0|8>], <&x|7>>;",
    "$?ld.local.$s<8|16> <&R|&D>, [cells+<0|2|6|12>];",
    "$?st.local.u<8|16> [cells+<0|2|6|12>], <&h|&r|&d|-3>;",
    "$?<ld.local.v2.b32 {&R, &R}, [cells+8]|st.local.v4.b32 [cells], %v4>;",
    "$?<ld.local.f32 &F, [cell]|st.local.f32 [cell], &f|ld.b32 &R, [cell]>;",
};

static constexpr StringLiteral sharedMemory[] = {
    "$?<ld.shared.b$w &X, [%slot]|st.shared.b$w [%slot], &x>;",
    "$?atom.shared.add.u32 &R, [%slot+4], $r;",
};

static constexpr StringLiteral exchanges[] = {
    "st.shared.b32 [%slot], &r; bar.sync 0; xor.b32 %t, %slot, <8|16|248>;"
    "ld.shared.b32 &R, [%t]; bar.sync 0;",
    "<bar.red.popc.u32 &R|bar.red.or.pred $P>, 0, <|!>$p;",
};

/// ptxas fails on an element of a vector as the source of some of these.
static constexpr StringLiteral collectives[] = {
    "shfl.sync.<bfly|down|idx>.b32 &R<|/$P>, &r, <1|5|16|&r>, 31, -1;",
    "shfl.sync.up.b32 &R/$P, &r, <1|3>, 0, -1;",
    "@<|!>%same shfl.sync.bfly.b32 &R, &r, 1, 31, -1;",
    "vote.sync.<all|any|uni>.pred $P, <|!>$p, -1;",
    "vote.sync.ballot.b32 &R, <|!>$p, -1;",
    "redux.sync.<add.u32|min.s32|xor.b32> &R, &r, -1;",
    "match.any.sync.b32 &R, &r, -1;",
    "mov.pred %q, $p; vote.sync.ballot.b32 %t, %q, -1; @!%q bra end$n;"
    "redux.sync.add.u32 &R, &r, %t; end$n:",
};

static constexpr StringLiteral idioms[] = {
    "{ .reg .b$w old; mov.b$w old, #x; mov.b$w $X, #x; $?mov.b$w $X, old; }",
    "mov.b32 %t, %r0; mov.b32 %r0, %r1; mov.b32 %r1, %t;",
    "or.b32 %t, #r, 2; and.b32 %t, %t, -2; $?<div|rem>.$s32 $R, $r, %t;",
    // Written only on the paths that read it.
    "{ .reg .b32 some; mov.pred %q, $p; @%q add.u32 some, $r, $r;"
    "@%q xor.b32 $R, some, $r; }",
    "{ .reg .b32 some; mov.pred %q, $p; @!%q bra end$n; not.b32 some, $r;"
    "end$n: selp.b32 $R, some, $r, %q; }",
    "{ .reg .b8 low, high; mov.b16 {low, high}, #h; mov.b16 $H, {high, low}; }",
};

static constexpr StringLiteral control[] = {
    "@<|!>$p bra end$n; $B end$n:",
    "@<|!>$p bra else$n; $B bra end$n; else$n: $B end$n:",
    "@<|!>%same bra<|.uni> else$n; $b bra.uni end$n; else$n: $b end$n:",
    "bra end$n; $B end$n:",
    // Loops that test at the end and at the start.
    ".reg .b32 i$n; mov.u32 i$n, 0; loop$n: $b add.u32 i$n, i$n, 1;"
    "setp.lt.u32 %q, i$n, <1|2|3>; @%q bra loop$n;",
    ".reg .b32 i$n; and.b32 i$n, #r, 3; loop$n: setp.eq.u32 %q, i$n, 0;"
    "@%q bra end$n; $B sub.u32 i$n, i$n, 1; bra loop$n; end$n:",
    // The swap problem.
    ".reg .b32 i$n; and.b32 i$n, #r, 3; loop$n: mov.b32 %t, %r0;"
    "mov.b32 %r0, %r1; <mov.b32 %r1, %t|mov.b32 %r1, %r2; mov.b32 %r2, %t>;"
    "<|$B> sub.s32 i$n, i$n, 1; setp.ge.s32 %q, i$n, 0; @%q bra loop$n; end$n:",
    // The lost copy.
    ".reg .b32 i$n, old$n; and.b32 i$n, #r, 3; loop$n: mov.b32 old$n, i$n;"
    "add.u32 i$n, i$n, 1; <|$B> setp.lt.u32 %q, i$n, 4; @%q bra loop$n;"
    "end$n: mad.lo.u32 %sum, %sum, old$n, i$n;",
    // A pointer that moves, and an address that lags behind it.
    ".reg .b64 next$n, last$n, stop$n; mov.b64 next$n, %mine;"
    "add.u64 stop$n, %mine, 12; loop$n: mov.b64 last$n, next$n;"
    "add.u64 next$n, next$n, 4; <|$b> st.global.b32 [last$n+4], &r;"
    "setp.ne.u64 %q, next$n, stop$n; @%q bra loop$n; ld.global.b32 &R, "
    "[last$n];",
    // A loop with two entries.
    ".reg .b32 i$n; mov.u32 i$n, <1|3>; @$p bra second$n; first$n: $B "
    "second$n: $B "
    "sub.u32 i$n, i$n, 1; setp.ne.u32 %q, i$n, 0; @%q bra first$n; end$n:",
    "and.b32 %t, $r, 3; ways$n: .branchtargets a$n, <a|b|end>$n, c$n, "
    "<b|c|end>$n; $?brx.idx %t, ways$n; a$n: $B <|bra end$n;> b$n: $B "
    "<|bra end$n;> c$n: $B end$n:",
    // Three blocks with any edges, and fuel that runs out.
    ".reg .b32 i$n; mov.u32 i$n, 4; @$p bra <b|c>$n;"
    "a$n: sub.s32 i$n, i$n, 1; setp.lt.s32 %q, i$n, 0; @%q bra end$n; $B "
    "$?bra <a|b|c>$n;"
    "b$n: sub.s32 i$n, i$n, 1; setp.lt.s32 %q, i$n, 0; @%q bra end$n; $B "
    "@$p bra <a|b|c|end>$n;"
    "c$n: sub.s32 i$n, i$n, 1; setp.lt.s32 %q, i$n, 0; @%q bra end$n; $B "
    "and.b32 %t, #r, 1; ways$n: .branchtargets <a|b|c>$n, <a|b|end>$n;"
    "brx.idx %t, ways$n; end$n:",
};

static constexpr StringLiteral escapes[] = {"@<|!>$p bra $e;"};

// NOLINTEND(bugprone-suspicious-missing-comma)

ArrayRef<PatternGroup> differential::getPatternGroups() {
  using Group = PatternGroup;
  static constexpr Group groups[] = {
      {integers, 22, Group::Nothing, /*mayBeGuarded=*/true},
      {predicates, 10, Group::Nothing, /*mayBeGuarded=*/true},
      {floats, 4, Group::Nothing, /*mayBeGuarded=*/true},
      {copies, 12, Group::Nothing, /*mayBeGuarded=*/true},
      {observations, 7},
      {carries, 10},
      {memory, 12},
      {idioms, 4},
      {sharedMemory, 2, Group::Kernel},
      {exchanges, 2, Group::Kernel | Group::Convergence},
      {localVariables, 6},
      {collectives, 6, Group::Convergence},
      {control, 16, Group::Depth},
      {escapes, 4, Group::WayOut}};
  return groups;
}

ArrayRef<Provider> differential::getProviders() {
  static constexpr Provider providers[] = {
      {"%t", ".reg .b32 %t;"},
      {"%at", ".reg .b64 %at;"},
      {"%q", ".reg .pred %q;"},
      {"%mine", ".reg .b64 %mine; mov.u32 %t, %tid.x; mad.wide.u32 %mine, %t, "
                "256, %all;"},
      {"%same", ".reg .pred %same; ld.global.b32 %t, [%all+82<00|04|08|12>];"
                "setp.lt.s32 %same, %t, 0;"},
      {"%slot", ".reg .b32 %slot; mov.u32 %t, %tid.x; mov.u32 %slot, tile;"
                "mad.lo.u32 %slot, %t, 8, %slot; st.shared.b64 [%slot], 5;"},
      {"frame", ".local .align 8 .b8 frame[16]; st.local.b64 [frame], 3;"
                "st.local.b64 [frame+8], -2;"},
      {"[cell]", ".local .f32 cell; st.local.f32 [cell], 0f3F800000;"},
      {"cells", ".local .align 16 .b8 cells[16];"
                "st.local.v4.b32 [cells], {1, -2, 3, -4};"},
      {"%v2", ".reg .v2 .b32 %v2; ld.global.v2.b32 %v2, [%mine+72];"},
      {"%v4", ".reg .v4 .b32 %v4; ld.global.v4.b32 %v4, [%mine+96];"},
      {"%wide", ".reg .b128 %wide; ld.global.b128 %wide, [%mine+112];"},
      // This is a part of `addc.`, `subc.` and `madc.`.
      {"c.", "add.cc.u32 %t, <0|1>, -1;"}};
  return providers;
}

ArrayRef<CallingConvention> differential::getCallingConventions() {
  static constexpr CallingConvention conventions[] = {
      {".func (.reg .b32 %out) NAME(.reg .b64 %all, .reg .b32 %in)",
       "not.b32 %out, %in;", "<ret;|>",
       "$?call (&R), NAME, (%all, <&r|&r|9>);"},
      {".func (.reg .b64 %pair) NAME(.reg .b32 %in, .reg .b64 %all, "
       ".reg .b32 %out)",
       "", "mov.b64 %pair, {%out, %in}; ret;",
       "$?call (&D), NAME, (&r, %all, <&r|-1>);"},
      {".func NAME(.reg .b64 %all, .reg .b32 %in)",
       ".reg .b32 %out; mov.b32 %out, 1;",
       "@$p ret; red.global.add.u32 [%all+8192], %out;",
       "$?call NAME, (%all, &r);"},
      {".func (.param .b32 result) NAME(.param .b64 all, .param .b32 in)",
       ".reg .b64 %all; .reg .b32 %in, %out; ld.param.b64 %all, [all];"
       "ld.param.b32 %in, [in]; mov.b32 %out, 0;",
       "st.param.b32 [result], %out; ret;",
       "<call (&R), NAME, (%all, <&r|3>);|"
       "{ .param .b64 a; .param .b32 b, r; st.param.b64 [a], %all;"
       "st.param.b32 [b], &r; call (r), NAME, (a, b); ld.param.b32 &R, [r]; }|"
       "{ .param .b64 a; .param .b32 b, r; mov.u64 %at, NAME; shape$n: "
       ".callprototype (.param .b32 _) _ (.param .b64 _, .param .b32 _);"
       "st.param.b64 [a], %all; st.param.b32 [b], &r;"
       "call (r), %at, (a, b), shape$n; ld.param.b32 &R, [r]; }>"},
      {".func (.param .align 8 .b8 result[8]) NAME(.param .align 8 .b8 "
       "fields[16])",
       ".reg .b64 %all; .reg .b32 %in, %out; ld.param.b64 %all, [fields];"
       "ld.param.v2.b32 {%in, %out}, [fields+8];",
       "st.param.b32 [result], %out; st.param.b32 [result+4], %in; ret;",
       "{ .param .align 8 .b8 a[16]; .param .align 8 .b8 r[8];"
       "st.param.b64 [a], %all; st.param.b32 [a+8], &r; st.param.b32 [a+12], "
       "&r;"
       "call (r), NAME, (a); ld.param.<b64 &D, [r]|b32 &R, [r+4]>; }"}};
  return conventions;
}
