//===- Arithmetic.cpp - Operators without effects -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operators.h"
#include "llvm/ADT/bit.h"

#include <algorithm>

namespace mlir::ptx::differential::mixed {

static uint64_t pack(uint32_t low, uint64_t high) { return high << 32 | low; }

// clang-format off
static constexpr Operator operators[] = {
  // Words.
  {"w=w", "$a = ptx.mov \"b32\" $0 : (i32) -> i32", EVALUATE(s[0])},
  {"w=#", "$a = arith.constant $0 : i32", EVALUATE(s[0])},
  {"w=ww", "$a = arith.addi $0, $1 : i32", EVALUATE(s[0] + s[1])},
  {"w=ww", "$a = arith.subi $0, $1 : i32", EVALUATE(s[0] - s[1])},
  {"w=ww", "$a = arith.muli $0, $1 : i32", EVALUATE(s[0] * s[1])},
  {"w=ww", "$a = arith.xori $0, $1 : i32", EVALUATE(s[0] ^ s[1])},
  {"w=ww", "$a = arith.minui $0, $1 : i32", EVALUATE(std::min(s[0], s[1]))},
  {"w=w5", "%n = arith.constant $1 : i32; $a = arith.shrsi $0, %n : i32",
   EVALUATE(int32_t(s[0]) >> s[1])},
  {"w=ww", "%one = arith.constant 1 : i32; %odd = arith.ori $1, %one : i32; "
           "$a = arith.remui $0, %odd : i32",
   EVALUATE(s[0] % (s[1] | 1))},
  {"w=pww", "$a = arith.select $0, $1, $2 : i32", EVALUATE(s[0] ? s[1] : s[2])},
  {"w=ww", "$a = ptx.add \"u32\" $0, $1 : (i32, i32) -> i32", EVALUATE(s[0] + s[1])},
  {"w=w#", "$a = ptx.xor \"b32\" $0, $1 : (i32) -> i32", EVALUATE(s[0] ^ s[1])},
  {"w=www", "$a = ptx.mad \"lo.u32\" $0, $1, $2 : (i32, i32, i32) -> i32",
   EVALUATE(s[0] * s[1] + s[2])},
  {"w=ww", "$a = ptx.shl \"b32\" $0, $1 : (i32, i32) -> i32",
   EVALUATE(s[1] < 32 ? s[0] << s[1] : 0)},
  {"w=w", "$a = ptx.popc \"b32\" $0 : (i32) -> i32", EVALUATE(llvm::popcount(s[0]))},
  {"w=wwp", "$a = ptx.selp \"b32\" $0, $1, $2 : (i32, i32, i1) -> i32",
   EVALUATE(s[2] ? s[0] : s[1])},

  // Flags.
  {"p=ww", "$a = arith.cmpi ult, $0, $1 : i32", EVALUATE(s[0] < s[1])},
  {"p=ww", "$a = arith.cmpi sge, $0, $1 : i32", EVALUATE(int32_t(s[0]) >= int32_t(s[1]))},
  {"p=w", "$a = arith.trunci $0 : i32 to i1", EVALUATE(s[0])},
  {"p=pp", "$a = arith.xori $0, $1 : i1", EVALUATE(s[0] ^ s[1])},
  {"p=pp", "$a = ptx.or \"pred\" $0, $1 : (i1, i1) -> i1", EVALUATE(s[0] | s[1])},
  {"p=L5", "$a = ptx.setp \"lt.u32\" $0, $1 : (i32) -> i1", EVALUATE(s[0] < s[1])},
  {"p=wwp", "$a = ptx.setp \"ne.and.u32\" $0, $1, not $2 : (i32, i32, i1) -> i1",
   EVALUATE(s[0] != s[1] && !s[2])},

  // Guards.
  {"w=wwpw", "$a = ptx.sub \"u32\" $0, $1 if $2 else $3 : (i32, i32, i1, i32) -> i32",
   EVALUATE(s[2] ? s[0] - s[1] : s[3])},
  {"w=#pw", "$a = ptx.mov \"b32\" $0 if not $1 else $2 : (i1, i32) -> i32",
   EVALUATE(s[1] ? s[2] : s[0])},
  {"p=wwpp", "$a = ptx.setp \"gt.u32\" $0, $1 if $2 else $3 : (i32, i32, i1, i1) -> i1",
   EVALUATE(s[2] ? s[0] > s[1] : s[3])},

  // Carries. After a subtraction the flag is 1 for "no borrow".
  {"wp=ww", "$a, $b = ptx.add.cc \"u32\" $0, $1 : (i32, i32) -> (i32, i1)",
   EVALUATE(s[0] + s[1])},
  {"wp=ww", "$a, $b = ptx.sub.cc \"u32\" $0, $1 : (i32, i32) -> (i32, i1)",
   EVALUATE(pack(s[0] - s[1], s[0] >= s[1]))},
  {"w=wwp", "$a = ptx.addc \"u32\" $0, $1 with $2 : (i32, i32, i1) -> i32",
   EVALUATE(s[0] + s[1] + s[2])},
  {"w=wwp", "$a = ptx.subc \"u32\" $0, $1 with $2 : (i32, i32, i1) -> i32",
   EVALUATE(s[0] - s[1] - !s[2])},
  {"wp=wwp", "$a, $b = ptx.addc \"cc.u32\" $0, $1 with $2 : (i32, i32, i1) -> (i32, i1)",
   EVALUATE(s[0] + s[1] + s[2])},
  {"w=wwww", "%low, %carry = ptx.add.cc \"u32\" $0, $1 : (i32, i32) -> (i32, i1); "
             "$a = ptx.addc \"u32\" $2, $3 with %carry : (i32, i32, i1) -> i32",
   EVALUATE(s[2] + s[3] + ((s[0] + s[1]) >> 32))},

  // 64 bits.
  {"d=wwd", "$a = ptx.mad \"wide.u32\" $0, $1, $2 : (i32, i32, i64) -> i64",
   EVALUATE(s[0] * s[1] + s[2])},
  {"d=dw", "%wide = arith.extsi $1 : i32 to i64; $a = arith.addi $0, %wide : i64",
   EVALUATE(s[0] + int32_t(s[1]))},
  {"w=d", "$a = ptx.mov \"b64\" {_, out}, $0 : (i64) -> i32", EVALUATE(s[0] >> 32)},

  // Indices, which stay below 2^16 so that their width does not matter.
  {"i=w", "%short = arith.trunci $0 : i32 to i16; $a = index.castu %short : i16 to index",
   EVALUATE(s[0] & 0xffff)},
  {"i=i5", "%n = index.constant $1; %sum = index.add $0, %n; "
           "%limit = index.constant 1000; $a = index.remu %sum, %limit",
   EVALUATE((s[0] + s[1]) % 1000)},
  {"p=i5", "%n = index.constant $1; $a = index.cmp ugt($0, %n)", EVALUATE(s[0] > s[1])},
  {"w=i", "$a = arith.index_cast $0 : index to i32", EVALUATE(s[0])},

  // Vectors.
  {"v=ww", "$a = vector.from_elements $0, $1 : vector<2xi32>", EVALUATE(pack(s[0], s[1]))},
  {"v=vw1", "$a = vector.insert $1, $0[$2] : i32 into vector<2xi32>",
   EVALUATE(s[2] ? pack(s[0], s[1]) : pack(s[1], s[0] >> 32))},
  {"v=vw", "%both = vector.broadcast $1 : i32 to vector<2xi32>; "
           "$a = arith.addi $0, %both : vector<2xi32>",
   EVALUATE(pack(s[0] + s[1], (s[0] >> 32) + s[1]))},
  {"v=v", "$a = vector.shuffle $0, $0 [1, 2] : vector<2xi32>, vector<2xi32>",
   EVALUATE(pack(s[0] >> 32, s[0]))},
  {"v=vd", "$a = ptx.xor \"b64\" $0, $1 : (vector<2xi32>, i64) -> vector<2xi32>",
   EVALUATE(s[0] ^ s[1])},
  {"w=v1", "$a = vector.extract $0[$1] : i32 from vector<2xi32>", EVALUATE(s[0] >> 32 * s[1])},
  {"w=v", "$a = vector.reduction <add>, $0 : vector<2xi32> into i32",
   EVALUATE(s[0] + (s[0] >> 32))},
};
// clang-format on

ArrayRef<Operator> getArithmeticOperators() { return operators; }

} // namespace mlir::ptx::differential::mixed
