//===- Family.cpp - The text of wgmma or tcgen05 --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Family.h"

using namespace mlir;
using namespace mlir::ptx::differential;
using namespace mlir::ptx::differential::tensor;

// A thread reads its 128 bytes of the buffer at the start, and writes them at
// the end. `%one` is a 1 that no pass knows. The descriptors are of tiles whose
// rows have 32 bytes, without a swizzle.
StringRef tensor::getCommonPrologue() {
  return R"(.shared .align 128 .b8 tile0[4096];
.shared .align 128 .b8 tile1[4096];
.shared .align 128 .b8 tile2[4096];
.reg .b32 %thread, %one, %turn, %sum, %kept, %t, %row<3>, %in<4>;
.reg .b32 %d0_<4>, %d1_<4>, %d2_<4>, %a0_<4>, %a1_<4>, %a2_<4>;
.reg .b64 %mine, %desc<3>;
.reg .pred %p, %q;
mov.b32 %thread, %tid.x; mov.b32 %one, %nctaid.x;
setp.ne.u32 %p, %one, 0; setp.lt.u32 %q, %thread, 50;
mov.b32 %turn, 0; mov.b32 %sum, 1; mov.b32 %kept, 0;
ld.param.u64 %mine, [buffer]; cvta.to.global.u64 %mine, %mine;
mad.wide.u32 %mine, %thread, 128, %mine;
ld.global.b32 %in#, [%mine+4*#];
mov.b32 %d0_#, 0; mov.b32 %d1_#, 0; mov.b32 %d2_#, [[0|%in#]];
mov.b32 %a0_#, %in#; not.b32 %a1_#, %in#; mov.b32 %a2_#, [[0x01020304|%a0_#]];
)";
}

#define FILL(S)                                                                \
  "mov.b32 %t, tile" S "; mad.lo.u32 %row" S ", %thread, 32, %t;\n"            \
  "bfe.u32 %t, %t, 4, 14; cvt.u64.u32 %desc" S ", %t;\n"                       \
  "ld.global.b64 %words, [%mine+32*" S "+8*#]; st.shared.b64 [%row" S          \
  "+8*#], %words;\n"                                                           \
  "or.b64 %desc" S ", %desc" S ", %layout;\n"
#define FILL_STAGES(LAYOUT)                                                    \
  ".reg .b64 %words, %layout; mov.b64 %layout, " LAYOUT ";\n" FILL("0")        \
      FILL("1") FILL("2") "fence.proxy.async;\nbar.sync 0;\n"

// Copies and equal constants tempt a pass to share a register with an operation
// in flight.
#define REGISTER_ACTIONS                                                       \
  {"mad.lo.u32 %sum, %sum, 31, %d$d_#;", 4},                                   \
      {"mov.b32 %d$d_#, [[0|0|7|%sum]];", 2}, {"mov.b32 %d$d_#, %d$D_#;", 2},  \
      {"mov.b32 %t, %d$d_#; mov.b32 %d$d_#, %d$D_#; mov.b32 %d$D_#, %t;", 1},  \
      {"[[|@%q ]]add.u32 %d$d_#, %d$d_#, [[0|1|%kept]];", 2},                  \
      {"mov.b32 %kept, %d$d_[[0|3]];", 2},                                     \
      {"mad.lo.u32 %sum, %sum, 33, %kept;", 2},                                \
      {"mov.b32 %a$a_#, [[%in#|%kept|0x01020304]];", 1},                       \
      {"mov.b32 %a$a_#, %a$A_#;", 1}, {"mov.b32 %a$a_#, %d$d_#;", 2},          \
      {"ld.shared.b32 %a$a_#, [%row$s+4*#];", 2},                              \
      {"bar.sync 0;\n"                                                         \
       "xor.b32 %t, %sum, %in#; st.shared.b32 [%row$s+8*#], %t;\n"             \
       "fence.proxy.async;\nbar.sync 0;",                                      \
       2}

#define SUMS "{%d$d_0, %d$d_1, %d$d_2, %d$d_3}"
#define FACTORS "{%a$a_0, %a$a_1, %a$a_2, %a$a_3}"

// Sums of integers show every bit of their terms.
#define WGMMA "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 " SUMS ", "
#define FENCE "wgmma.fence.sync.aligned;\n"
#define ADDS ", [[1|1|1|0|%p]];\n"

static constexpr Action wgmmaActions[] = {
    REGISTER_ACTIONS,
    {FENCE WGMMA "%desc$s, %desc$S" ADDS, 8, Action::Product, "sSd"},
    {FENCE WGMMA FACTORS ", %desc$s" ADDS, 10, Action::Product, "sda"},
    {FENCE WGMMA FACTORS ", %desc$s" ADDS WGMMA "%desc$s, %desc$S, 1;", 3,
     Action::Product, "sSda"}};

// The instruction descriptor says s32 = s8 * s8, with 128 rows and 16 columns.
#define MMA(A)                                                                 \
  "tcgen05.fence::before_thread_sync;\nbar.sync 0;\n"                          \
  "tcgen05.fence::after_thread_sync;\n"                                        \
  "@%leader tcgen05.mma.cta_group::1.kind::i8 [%base+16*$t], " A               \
  ", %desc$s, 0x80404a0" ADDS
#define SHAPE ".sync.aligned.32x32b.x4.b32 "
#define SOME_SUMS "[%own+16*$t+[[0|0|12]]]"

static constexpr Action tcgen05Actions[] = {
    REGISTER_ACTIONS,
    {MMA("%desc$S"), 6, Action::Product, "sSt"},
    {MMA("[%base+64+8*$u]"), 6, Action::Product, "stu"},
    {"tcgen05.ld" SHAPE SUMS ", " SOME_SUMS ";", 14, Action::Load},
    {"tcgen05.st" SHAPE SOME_SUMS ", " SUMS ";", 4, Action::Store},
    {"tcgen05.st" SHAPE "[%own+64+8*$u+[[0|4]]], " FACTORS ";", 4,
     Action::Store}};

// Groups of `tcgen05.mma` are commits to a ring of eight mbarriers.
#define TCGEN05_PROLOGUE                                                       \
  R"(.shared .b64 ring[8];
.shared .b32 slot;
.reg .b32 %base, %own, %at, %closed, %ended;
.reg .pred %leader, %firstWarp, %done;
setp.eq.u32 %leader, %thread, 0; setp.lt.u32 %firstWarp, %thread, 32;
mov.b32 %closed, 0; mov.b32 %ended, 0;
@%leader mbarrier.init.shared.b64 [ring+8*#], 1;
@%leader mbarrier.init.shared.b64 [ring+32+8*#], 1;
@%firstWarp tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], 128;
tcgen05.fence::before_thread_sync;
bar.sync 0;
tcgen05.fence::after_thread_sync;
ld.shared.b32 %base, [slot];
and.b32 %t, %thread, 96; mad.lo.u32 %own, %t, 0x10000, %base;
tcgen05.st.sync.aligned.32x32b.x4.b32 [%own+4*#], {%in0, %in1, %in2, %in3};
tcgen05.st.sync.aligned.32x32b.x4.b32 [%own+16+4*#], {%in1, %in2, %in3, %in0};
tcgen05.st.sync.aligned.32x32b.x4.b32 [%own+32+4*#], {%in2, %in3, %in0, %in1};
tcgen05.st.sync.aligned.32x32b.x4.b32 [%own+64+4*#], {%in3, %in0, %in1, %in2};
tcgen05.st.sync.aligned.32x32b.x4.b32 [%own+80+4*#], {%in3, %in2, %in1, %in0};
tcgen05.wait::st.sync.aligned;
)"

static constexpr StringLiteral tcgen05Epilogue =
    R"(tcgen05.ld.sync.aligned.32x32b.x1.b32 {%t}, [%own+12*#]; tcgen05.wait::ld.sync.aligned; st.global.b32 [%mine+64+4*#], %t;
tcgen05.fence::before_thread_sync;
bar.sync 0;
@%firstWarp tcgen05.dealloc.cta_group::1.sync.aligned.b32 %base, 128;
)";

static constexpr StringLiteral tcgen05Commit = R"(bar.sync 0;
and.b32 %t, %closed, 7; mov.b32 %at, ring; mad.lo.u32 %at, %t, 8, %at;
@%leader tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%at];
add.u32 %closed, %closed, 1;
)";

static constexpr char tcgen05Wait[] = R"(wait{1}:
sub.u32 %t, %closed, %ended; setp.le.u32 %done, %t, {0};
@%done bra waited{1};
and.b32 %t, %ended, 7; mov.b32 %at, ring; mad.lo.u32 %at, %t, 8, %at;
bfe.u32 %t, %ended, 3, 1;
mbarrier.try_wait.parity.shared.b64 %done, [%at], %t;
@%done add.u32 %ended, %ended, 1;
bra wait{1};
waited{1}:
bar.warp.sync -1;
tcgen05.fence::after_thread_sync;
)";

ArrayRef<Family> tensor::getFamilies() {
  static constexpr Family families[] = {
      {"sm_90a", FILL_STAGES("0x1000080000"), "",
       "wgmma.commit_group.sync.aligned;\n",
       "wgmma.wait_group.sync.aligned {0}; // Wait {1}\n", wgmmaActions},
      {"sm_100a", TCGEN05_PROLOGUE FILL_STAGES("0x401000080000"),
       tcgen05Epilogue, tcgen05Commit, tcgen05Wait, tcgen05Actions,
       /*limitsGroups=*/true}};
  return families;
}
