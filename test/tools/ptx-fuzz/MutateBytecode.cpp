//===- MutateBytecode.cpp - Changes that reach the dialect ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Targets.h"
#include "mlir/Bytecode/Encoding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;
using Bytes = MutableArrayRef<uint8_t>;

/// The trailing zeros of the first byte count the further bytes.
static uint64_t takeVarInt(Bytes &bytes) {
  size_t size = bytes.empty() ? 1 : llvm::countr_zero(bytes.front()) + 1;
  if (size > std::min<size_t>(bytes.size(), 8)) {
    bytes = {};
    return 0;
  }
  uint64_t value = 0;
  for (uint8_t byte : llvm::reverse(bytes.take_front(size)))
    value = value << 8 | byte;
  bytes = bytes.drop_front(size);
  return value >> size;
}

/// The contents of a section; empty if the file has none.
static Bytes findSection(Bytes bytes, bytecode::Section::ID wanted) {

  // The header ends with the name of the producer.
  bytes = bytes.drop_until([](uint8_t byte) { return byte == 0; });
  bytes = bytes.drop_front(!bytes.empty());
  while (!bytes.empty() && bytes.front() < bytecode::Section::kNumSections) {
    uint8_t id = bytes.consume_front();
    uint64_t size = takeVarInt(bytes);
    if (size > bytes.size())
      break;
    if (id == wanted)
      return bytes.take_front(size);
    bytes = bytes.drop_front(size);
  }
  return {};
}

void fuzz::mutateBytecode(Bytes bytes, unsigned seed) {
  using namespace bytecode::Section;
  std::minstd_rand random(seed);
  ID id = std::array{kString, kAttrType, kProperties}[random() % 3];
  Bytes section = findSection(bytes, id);
  // A section may start with a count, for which the reader reserves memory.
  constexpr size_t margin = 3;
  if (section.size() <= margin)
    return;
  size_t at = margin + random() % (section.size() - margin);
  uint8_t other = section[random() % section.size()];

  // Properties and builtin attributes are made of numbers, and odd bytes are
  // whole ones. Names, and the dialect's attributes and types, are text.
  Bytes before = section.slice(at - margin, margin);
  bool isText =
      llvm::isPrint(section[at]) && llvm::all_of(before, llvm::isPrint) &&
      llvm::any_of(before, [](uint8_t byte) { return byte % 2 == 0; });
  if (id == kProperties && section[at] % 2 == 1)
    section[at] = other | 1;
  else if (isText && llvm::isPrint(other))
    section[at] = other;
}
