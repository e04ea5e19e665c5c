//===- Memory.cpp - Operators on addresses and memory ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lane touches only its own rows, so there are no races. The local arrays are
// filled by their initializers, and the shared row by that of `SharedBase`, so
// an operator on shared memory names `S` even if its text does not.
//
//===----------------------------------------------------------------------===//

#include "Operators.h"

#include <utility>

namespace mlir::ptx::differential::mixed {

#define GLOBAL "!ptx.addr<global>"
#define SHARED "!ptx.addr<shared>"
#define ROWS "memref<32x4xi32, 3>"
#define VIEW "memref<2xi32, strided<[1], offset: ?>>"
/// Adds %value to the result at the offset $1 from the base $0.
#define RECORD                                                                 \
  "%at = ptx.address $0 + $1 : i64 -> " GLOBAL "; "                            \
  "ptx.red \"global.add.u32\" %at, %value : (" GLOBAL ", i32)"

static uint64_t record(const Step &step, uint64_t value) {
  return step.own.global[step[1] / 4] += value;
}

static uint64_t fill(std::array<uint32_t, scratchWords> &words,
                     uint32_t value) {
  words.fill(value);
  return 0;
}

// clang-format off
static constexpr Operator operators[] = {
  // Addresses.
  {"g=Bo", "$a = ptx.address $0 + $1 : i64 -> " GLOBAL, EVALUATE(s[1] / 4)},
  {"g=Bw", "%bits = ptx.and \"b32\" $1, 12 : (i32) -> i32; %offset = arith.extui %bits : i32 to i64; "
           "%sum = ptx.add \"u64\" $0, %offset : (i64, i64) -> i64; $a = ptx.address %sum : i64 -> " GLOBAL,
   EVALUATE(s[1] / 4 % 4)},
  {"g=Bo", "%sum = ptx.add \"u64\" $0, 64 : (i64) -> i64; %next = ptx.add \"u64\" %sum, $1 : (i64) -> i64; "
           "$a = ptx.address %next + -64 : i64 -> " GLOBAL,
   EVALUATE(s[1] / 4)},
  {"g=pgg", "$a = arith.select $0, $1, $2 : " GLOBAL, EVALUATE(s[0] ? s[1] : s[2])},
  {"s=So", "$a = ptx.address $0 + $1 : i32 -> " SHARED, EVALUATE(s[1] / 4)},
  {"s=Sw", "%bits = ptx.and \"b32\" $1, 12 : (i32) -> i32; %sum = arith.addi $0, %bits : i32; "
           "$a = ptx.address %sum : i32 -> " SHARED,
   EVALUATE(s[1] / 4 % 4)},
  {"s=pss", "$a = arith.select $0, $1, $2 : " SHARED, EVALUATE(s[0] ? s[1] : s[2])},

  // Global memory.
  {"w=g", "$a = ptx.ld \"global.u32\" $0 : (" GLOBAL ") -> i32", EVALUATE(s.own.global[s[0]])},
  {"w=gpw", "$a = ptx.ld \"global.u32\" $0 if $1 else $2 : (" GLOBAL ", i1, i32) -> i32",
   EVALUATE(s[1] ? s.own.global[s[0]] : s[2])},
  {"=gw", "ptx.st \"global.u32\" $0, $1 : (" GLOBAL ", i32)", EVALUATE(s.own.global[s[0]] = s[1])},
  {"=gwp", "ptx.st \"global.u32\" $0, $1 if not $2 : (" GLOBAL ", i32, i1)",
   EVALUATE(s[2] ? 0 : s.own.global[s[0]] = s[1])},
  {"w=gw", "$a = ptx.atom \"global.exch.b32\" $0, $1 : (" GLOBAL ", i32) -> i32",
   EVALUATE(std::exchange(s.own.global[s[0]], s[1]))},
  {"ww=P", "$a, $b = ptx.ld \"global.v2.u32\" $0 : (!llvm.ptr<1>) -> (i32, i32)",
   EVALUATE(uint64_t(s.own.global[1]) << 32 | s.own.global[0])},
  {"w=P2", "%at = llvm.getelementptr $0[$1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32; "
           "$a = llvm.load %at : !llvm.ptr<1> -> i32",
   EVALUATE(s.own.global[s[1]])},
  {"=P2w", "%at = llvm.getelementptr $0[$1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32; "
           "llvm.store $2, %at : i32, !llvm.ptr<1>",
   EVALUATE(s.own.global[s[1]] = s[2])},

  // Shared memory.
  {"w=s", "$a = ptx.ld \"shared.u32\" $0 : (" SHARED ") -> i32", EVALUATE(s.own.shared[s[0]])},
  {"=sw", "ptx.st \"shared.u32\" $0, $1 : (" SHARED ", i32)", EVALUATE(s.own.shared[s[0]] = s[1])},
  {"w=sw", "$a = ptx.atom \"shared.exch.b32\" $0, $1 : (" SHARED ", i32) -> i32",
   EVALUATE(std::exchange(s.own.shared[s[0]], s[1]))},
  {"w=RL2S", "%row = index.castu $1 : i32 to index; %k = index.constant $2; "
             "$a = memref.load $0[%row, %k] : " ROWS,
   EVALUATE(s.own.shared[s[2]])},
  {"=RL2wS", "%row = index.castu $1 : i32 to index; %k = index.constant $2; "
             "%own = memref.subview $0[%row, 0] [1, 4] [1, 1] : " ROWS
             " to memref<4xi32, strided<[1], offset: ?>, 3>; "
             "memref.store $3, %own[%k] : memref<4xi32, strided<[1], offset: ?>, 3>",
   EVALUATE(s.own.shared[s[2]] = s[3])},

  // Local memory.
  {"w=C1", "%k = arith.constant $1 : index; $a = memref.load $0[%k] : memref<2xi32>",
   EVALUATE(s.own.cells[s[1]])},
  {"=C1w", "%k = arith.constant $1 : index; memref.store $2, $0[%k] : memref<2xi32>",
   EVALUATE(s.own.cells[s[1]] = s[2])},
  {"w=C1", "$a = affine.load $0[$1] : memref<2xi32>", EVALUATE(s.own.cells[s[1]])},
  {"=C1w", "affine.store $2, $0[$1] : memref<2xi32>", EVALUATE(s.own.cells[s[1]] = s[2])},
  {"w=A2", "$a = affine.load $0[$1] : memref<4xi32>", EVALUATE(s.own.array[s[1]])},
  {"=A2w", "affine.store $2, $0[$1] : memref<4xi32>", EVALUATE(s.own.array[s[1]] = s[2])},
  {"w=Ai", "%n = index.constant 4; %k = index.remu $1, %n; $a = memref.load $0[%k] : memref<4xi32>",
   EVALUATE(s.own.array[s[1] % 4])},
  {"=Aiw", "%n = index.constant 3; %k = index.and $1, %n; memref.store $2, $0[%k] : memref<4xi32>",
   EVALUATE(s.own.array[s[1] % 4] = s[2])},
  {"v=A1", "%k = index.constant $1; $a = vector.load $0[%k] : memref<4xi32>, vector<2xi32>",
   EVALUATE(uint64_t(s.own.array[s[1] + 1]) << 32 | s.own.array[s[1]])},
  {"m=Ai", "%n = index.constant 3; %k = index.remu $1, %n; "
           "$a = memref.subview $0[%k] [2] [1] : memref<4xi32> to " VIEW,
   EVALUATE(s[1] % 3)},
  {"w=m1", "%k = index.constant $1; $a = memref.load $0[%k] : " VIEW,
   EVALUATE(s.own.array[s[0] + s[1]])},
  {"=m1w", "%k = index.constant $1; memref.store $2, $0[%k] : " VIEW,
   EVALUATE(s.own.array[s[0] + s[1]] = s[2])},
};

static constexpr Operator initializers[] = {
  {"L=", "%id = gpu.thread_id x; $a = arith.index_cast %id : index to i32", EVALUATE(s.lane)},
  {"F=U", "$a = arith.trunci $0 : i32 to i1", EVALUATE(s[0] & 1)},
  {"M=", "$a = arith.constant -1 : i32", EVALUATE(0)},
  {"P=GL", "$a = llvm.getelementptr $0[$1] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>",
   EVALUATE(0)},
  {"B=P", "$a = llvm.ptrtoint $0 : !llvm.ptr<1> to i64", EVALUATE(0)},
  {"S=RL", "%index = memref.extract_aligned_pointer_as_index $0 : " ROWS " -> index; "
           "%start = arith.index_cast %index : index to i32; "
           "$a = ptx.mad \"lo.u32\" $1, 16, %start : (i32, i32) -> i32; "
           "%row = index.castu $1 : i32 to index; %k = index.constant 0; "
           "%all = vector.broadcast $1 : i32 to vector<4xi32>; "
           "vector.store %all, $0[%row, %k] : " ROWS ", vector<4xi32>",
   EVALUATE(fill(s.own.shared, s[1]))},
  {"A=U", "$a = memref.alloca() : memref<4xi32>; %k = index.constant 0; "
          "%all = vector.broadcast $0 : i32 to vector<4xi32>; "
          "vector.store %all, $a[%k] : memref<4xi32>, vector<4xi32>",
   EVALUATE(fill(s.own.array, s[0]))},
  {"C=L", "$a = memref.alloca() : memref<2xi32>; %k = arith.constant 0 : index; "
          "memref.store $0, $a[%k] : memref<2xi32>; %l = arith.constant 1 : index; "
          "memref.store $0, $a[%l] : memref<2xi32>",
   EVALUATE(fill(s.own.cells, s[0]))},
  {"w=Bo", "%at = ptx.address $0 + $1 : i64 -> " GLOBAL "; "
           "$a = ptx.ld \"global.u32\" %at : (" GLOBAL ") -> i32",
   EVALUATE(s.own.global[s[1] / 4])},
  {"p=L5", "%n = arith.constant $1 : i32; $a = arith.cmpi ult, $0, %n : i32", EVALUATE(s[0] < s[1])},
  {"d=L", "$a = arith.extui $0 : i32 to i64", EVALUATE(s[0])},
  {"i=", "$a = gpu.thread_id x", EVALUATE(s.lane)},
  {"v=LU", "$a = vector.from_elements $0, $1 : vector<2xi32>", EVALUATE(s[1] << 32 | s[0])},
  {"g=Bo", "$a = ptx.address $0 + $1 : i64 -> " GLOBAL, EVALUATE(s[1] / 4)},
  {"s=So", "$a = ptx.address $0 + $1 : i32 -> " SHARED, EVALUATE(s[1] / 4)},
  {"m=A1", "%k = index.constant $1; $a = memref.subview $0[%k] [2] [1] : memref<4xi32> to " VIEW,
   EVALUATE(s[1])},
};

static constexpr Operator recorders[] = {
  {"=Brw", "%at = ptx.address $0 + $1 : i64 -> " GLOBAL "; "
           "ptx.red \"global.add.u32\" %at, $2 : (" GLOBAL ", i32)",
   EVALUATE(record(s, s[2]))},
  {"=Brp", "%value = arith.extui $2 : i1 to i32; " RECORD, EVALUATE(record(s, s[2]))},
  {"=Brd", "%low, %high = ptx.mov \"b64\" {out, out}, $2 : (i64) -> (i32, i32); "
           "%value = arith.subi %low, %high : i32; " RECORD,
   EVALUATE(record(s, s[2] - (s[2] >> 32)))},
  {"=Bri", "%value = index.castu $2 : index to i32; " RECORD, EVALUATE(record(s, s[2]))},
  {"=Brv", "%low, %high = ptx.mov \"b64\" {out, out}, $2 : (vector<2xi32>) -> (i32, i32); "
           "%value = arith.subi %low, %high : i32; " RECORD,
   EVALUATE(record(s, s[2] - (s[2] >> 32)))},
  {"=Brg", "%value = ptx.ld \"global.u32\" $2 : (" GLOBAL ") -> i32; " RECORD,
   EVALUATE(record(s, s.own.global[s[2]]))},
  {"=Brs", "%value = ptx.ld \"shared.u32\" $2 : (" SHARED ") -> i32; " RECORD,
   EVALUATE(record(s, s.own.shared[s[2]]))},
  {"=Brm", "%k = index.constant 0; %value = memref.load $2[%k] : " VIEW "; " RECORD,
   EVALUATE(record(s, s.own.array[s[2]]))},
};
// clang-format on

ArrayRef<Operator> getMemoryOperators() { return operators; }
ArrayRef<Operator> getInitializers() { return initializers; }
ArrayRef<Operator> getRecorders() { return recorders; }

} // namespace mlir::ptx::differential::mixed
