//===- RowKernelsTest.cpp - Row kernels against the definition ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Semantics/RowKernels.h"

#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <cmath>
#include <random>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::semantics;

namespace {
/// One register of an instruction.
struct Slot {
  unsigned width;
  bool isDouble;
};

/// Registers that are as far apart as the widest needs.
class File {
public:
  static constexpr uint32_t stride = sizeof(Row);

  explicit File(ArrayRef<Slot> slots)
      : slots(slots), bytes(slots.size() * stride) {}

  Word get(size_t slot, unsigned lane) const {
    Word word = 0;
    unsigned size = getSize(slot);
    if (size == 0)
      return bytes[slot * stride + lane / 8] >> lane % 8 & 1;
    std::memcpy(&word, &bytes[slot * stride + size_t(lane) * size], size);
    return word;
  }
  void set(size_t slot, unsigned lane, Word word) {
    if (unsigned size = getSize(slot))
      std::memcpy(&bytes[slot * stride + size_t(lane) * size], &word, size);
    else
      bytes[slot * stride + lane / 8] |= (word & 1) << lane % 8;
  }

  ArrayRef<Slot> slots;
  std::vector<uint8_t> bytes;

private:
  unsigned getSize(size_t slot) const {
    return slots[slot].width == 1 ? 0 : slots[slot].width <= 32 ? 4 : 8;
  }
};
} // namespace

/// Small numbers, limits, ties of rounding and runs of bits all come up often.
static Word makeValue(std::mt19937_64 &random) {
  static constexpr Word edges[] = {
      0,          1,          31,         32,
      64,         0x7c00,     0x8000,     0xffff,
      0x33000000, 0x387fe000, 0x477ff000, 0x4f000000,
      0xcf000000, 0x7f800000, 0x7fc00000, 0x00800000,
      0x80000000, 0x3f800000, 1ULL << 63, 0x7ffULL << 52,
      0x3f801000, 0x3f808000, ~0ULL,      0x3ffULL << 52};
  Word edge = edges[random() % std::size(edges)];
  switch (random() % 5) {
  case 0:
    return edge;
  case 1:
    return edge + random() % 5 - 2;
  case 2:
    return random() % 70;
  case 3:
    return random() << random() % 32;
  default:
    return random();
  }
}

static void addSlots(const ISA::Operand &operand, std::vector<Slot> &slots) {
  for (const ISA::Operand &part : operand.parts)
    addSlots(part, slots);
  if (operand.parts.empty() && !operand.types.empty())
    slots.insert(slots.end(), operand.lengths.empty() ? 1 : operand.lengths[0],
                 {ISA::getBitWidth(operand.types[0]),
                  operand.types[0] == ISA::DataType::F64});
}

static void compare(RowKernel kernel, const Arithmetic &arithmetic,
                    ArrayRef<Slot> slots, size_t numResults) {
  std::mt19937_64 random(1);
  SmallVector<uint32_t> offsets;
  for (size_t slot = 0; slot < slots.size(); ++slot)
    offsets.push_back(slot * File::stride);
  for (unsigned round = 0; round < 100; ++round) {
    File before(slots);
    for (size_t slot = 0; slot < slots.size(); ++slot)
      for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
        before.set(slot, lane, makeValue(random));
    LaneMask lanes = round % 4 ? ~LaneMask(0) : LaneMask(random());
    File after = before;
    kernel(after.bytes.data(), offsets.data(), lanes);

    for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
      SmallVector<Word> sources;
      for (size_t slot = numResults; slot < slots.size(); ++slot)
        sources.push_back(before.get(slot, lane));
      SmallVector<Word, 4> results = arithmetic.evaluate(sources);
      for (size_t slot = 0; slot < numResults; ++slot) {
        Word wanted =
            lanes >> lane & 1 ? results[slot] : before.get(slot, lane);
        Word found = after.get(slot, lane);
        // The payload of a double's NaN is the host's choice.
        if (slots[slot].isDouble &&
            std::isnan(llvm::bit_cast<double>(wanted)) &&
            std::isnan(llvm::bit_cast<double>(found)))
          continue;
        ASSERT_EQ(lowBits(found, slots[slot].width),
                  lowBits(wanted, slots[slot].width))
            << testing::PrintToString(sources);
      }
    }
  }
}

/// Says whether the variant has a row kernel.
static bool checkVariant(ISA::Opcode opcode, const ISA::Variant &variant) {
  std::vector<Slot> results, sources;
  for (const ISA::Operand &operand : variant.getOperands())
    addSlots(operand,
             &operand == variant.getOperands().begin() ? results : sources);
  if (opcode == ISA::Opcode::Setp)
    results.resize(1);
  auto getKinds = [](ArrayRef<Slot> slots) {
    SmallVector<RowKind> kinds;
    for (Slot slot : slots)
      kinds.push_back(getRowKind(slot.width));
    return kinds;
  };
  std::vector<Slot> all = results;
  llvm::append_range(all, sources);

  for (SimdLevel level :
       {SimdLevel::Portable, SimdLevel::Avx2, SimdLevel::Avx512}) {
    if (level > getHostSimdLevel())
      break;
    RowKernel kernel = findRowKernel(opcode, variant, getKinds(results),
                                     getKinds(sources), level);
    if (!kernel)
      return false;
    std::string spelling = ISA::Instruction::get(opcode).mnemonic.str();
    for (ISA::Modifier modifier : variant.getSlots())
      spelling += " " + ISA::getName(modifier).str();
    SCOPED_TRACE(spelling + ", level " + std::to_string(int(level)));
    compare(kernel, llvm::cantFail(Arithmetic::decode(opcode, variant, {})),
            all, results.size());
  }
  return true;
}

/// Fills the rest of the form's slots in every way, and counts the row kernels.
static unsigned checkForm(ISA::Opcode opcode, const ISA::Form &form,
                          SmallVector<ISA::Modifier> filled = {}) {
  if (filled.size() == form.slots.size()) {
    ISA::Variant variant(form, filled);
    return !variant.getBrokenRule() && checkVariant(opcode, variant);
  }
  const ISA::Slot &slot = form.slots[filled.size()];
  filled.push_back(ISA::Modifier::None);
  unsigned count = slot.optional ? checkForm(opcode, form, filled) : 0;
  for (ISA::Modifier member : slot.members) {
    filled.back() = member;
    count += checkForm(opcode, form, filled);
  }
  return count;
}

TEST(RowKernelsTest, EachGivesTheBitsOfArithmetic) {
  for (StringRef mnemonic :
       {"add", "sub",  "mul",  "mad",  "fma", "div", "neg", "min",
        "max", "ex2",  "and",  "or",   "xor", "not", "shl", "shr",
        "bfe", "prmt", "setp", "selp", "mov", "cvt"}) {
    const ISA::Instruction &instruction = *ISA::Instruction::lookup(mnemonic);
    unsigned count = 0;
    for (const ISA::Form &form : instruction.forms)
      count += checkForm(instruction.opcode, form);
    EXPECT_GT(count, 0U) << mnemonic.str();
  }
}
