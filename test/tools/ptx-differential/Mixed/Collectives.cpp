//===- Collectives.cpp - Operators that involve other lanes ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operators.h"

#include <algorithm>
#include <functional>

namespace mlir::ptx::differential::mixed {

/// The members in which operand 0 is `value`.
static uint32_t findEqual(const Step &step, uint64_t value) {
  uint32_t mask = 0;
  for (unsigned lane = 0; lane < numLanes; ++lane)
    mask |= uint32_t(step.operands[0][lane] == value) << lane;
  return mask & step.members;
}

/// Combines operand 0 of all members, starting with 0.
template <typename Combiner>
static uint64_t combine(const Step &step, Combiner combiner) {
  uint64_t result = 0;
  for (unsigned lane = 0; lane < numLanes; ++lane)
    if (step.isMember(lane))
      result = combiner(result, step.operands[0][lane]);
  return result;
}

static uint64_t larger(uint64_t a, uint64_t b) { return std::max(a, b); }

constexpr Convergence members = {true, false, false},
                      whole = {true, true, false},
                      together = {true, false, true};

// clang-format off
static constexpr Operator operators[] = {
  {"w=", "$a = ptx.activemask \"b32\" : () -> i32", EVALUATE(s.members), together},
  {"w=w", "%mask = ptx.activemask \"b32\" : () -> i32; $a = arith.addi $0, %mask : i32",
   EVALUATE(s[0] + s.members), together},
  {"=Br", "%mask = ptx.activemask \"b32\" : () -> i32; "
          "%at = ptx.address $0 + $1 : i64 -> !ptx.addr<global>; "
          "ptx.red \"global.add.u32\" %at, %mask : (!ptx.addr<global>, i32)",
   EVALUATE(s.own.global[s[1] / 4] += s.members), together},
  {"w=p", "%mask = ptx.activemask \"b32\" : () -> i32; "
          "$a = ptx.vote.sync \"ballot.b32\" $0, %mask : (i1, i32) -> i32",
   EVALUATE(findEqual(s, 1)), together},

  {"w=pM", "$a = ptx.vote.sync \"ballot.b32\" not $0, $1 : (i1, i32) -> i32",
   EVALUATE(findEqual(s, 0)), members},
  {"p=pM", "$a = ptx.vote.sync \"any.pred\" $0, $1 : (i1, i32) -> i1",
   EVALUATE(findEqual(s, 1) != 0), members},
  {"p=pM", "$a = ptx.vote.sync \"all.pred\" $0, $1 : (i1, i32) -> i1",
   EVALUATE(findEqual(s, 0) == 0), members},
  {"w=wM", "$a = ptx.redux.sync \"add.u32\" $0, $1 : (i32, i32) -> i32",
   EVALUATE(combine(s, std::plus<>())), members},
  {"w=wM", "$a = ptx.redux.sync \"max.u32\" $0, $1 : (i32, i32) -> i32",
   EVALUATE(combine(s, larger)), members},
  {"w=wM", "$a = ptx.match.sync \"any.b32\" $0, $1 : (i32, i32) -> i32",
   EVALUATE(findEqual(s, s[0])), members},
  // What a lane reads from one that is no member is undefined, and not used.
  {"w=w5M", "%read = ptx.shfl.sync \"idx.b32\" $0, $1, 31, $2 : (i32, i32) -> i32; "
            "%bit = ptx.bfe \"u32\" $2, $1, 1 : (i32) -> i32; "
            "%valid = arith.trunci %bit : i32 to i1; $a = arith.select %valid, %read, $0 : i32",
   EVALUATE(s.isMember(s[1]) ? s.operands[0][s[1]] : s[0]), members},
  {"=M", "ptx.bar.warp.sync $0 : (i32)", EVALUATE(0), members},

  {"w=w5", "$a = ptx.shfl.sync \"bfly.b32\" $0, $1, 31, -1 : (i32) -> i32",
   EVALUATE(s.operands[0][s.lane ^ s[1]]), whole},
  {"wp=w5", "$a, $b = ptx.shfl.sync \"up.b32\" $0, $1, 0, -1 : (i32) -> (i32, i1)",
   EVALUATE(s.lane < s[1] ? s[0] : 1ULL << 32 | s.operands[0][s.lane - s[1]]), whole},
  {"w=wFw", "$a = ptx.redux.sync \"xor.b32\" $0, -1 if $1 else $2 : (i32, i1, i32) -> i32",
   EVALUATE(s[1] ? combine(s, std::bit_xor<>()) : s[2]), whole},
  {"w=p", "$a = ptx.bar \"red.popc.u32\" 0, $0 : (i1) -> i32",
   EVALUATE(combine(s, std::plus<>())), whole},
  // The row of another lane is read between two barriers. `S` is a dependency
  // only: its initializer fills the rows.
  {"w=R52S", "ptx.bar \"sync\" 0 : (); %row = index.constant $1; %k = index.constant $2; "
             "$a = memref.load $0[%row, %k] : memref<32x4xi32, 3>; ptx.bar \"sync\" 0 : ()",
   EVALUATE(s.memories[s[1]].shared[s[2]]), whole},
  {"w=S5o", "gpu.barrier; "
            "%row = ptx.shfl.sync \"idx.b32\" $0, $1, 31, -1 : (i32) -> i32; "
            "%at = ptx.address %row + $2 : i32 -> !ptx.addr<shared>; "
            "$a = ptx.ld \"shared.u32\" %at : (!ptx.addr<shared>) -> i32; gpu.barrier",
   EVALUATE(s.memories[s[1]].shared[s[2] / 4]), whole},
};
// clang-format on

ArrayRef<Operator> getCollectiveOperators() { return operators; }

} // namespace mlir::ptx::differential::mixed
