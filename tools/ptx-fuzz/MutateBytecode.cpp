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

/// The sections that hold names, attributes, types and properties.
static SmallVector<Bytes> findSections(Bytes bytes) {
  namespace Section = bytecode::Section;
  // The header ends with the name of the producer.
  bytes = bytes.drop_until([](uint8_t byte) { return byte == 0; });
  bytes = bytes.drop_front(!bytes.empty());
  SmallVector<Bytes> sections;
  while (!bytes.empty() && bytes.front() < Section::kNumSections) {
    uint8_t id = bytes.consume_front();
    uint64_t size = takeVarInt(bytes);
    if (size > bytes.size())
      break;
    // A section may start with a count, for which the reader reserves memory.
    if (size > 2 && (id == Section::kString || id == Section::kAttrType ||
                     id == Section::kProperties))
      sections.push_back(bytes.take_front(size).drop_front(2));
    bytes = bytes.drop_front(size);
  }
  return sections;
}

void fuzz::mutateBytecode(Bytes bytes, unsigned seed) {
  SmallVector<Bytes> sections = findSections(bytes);
  if (sections.empty())
    return;
  std::minstd_rand random(seed);
  Bytes section = sections[random() % sections.size()];
  size_t at = random() % section.size();
  uint8_t other = section[random() % section.size()];
  bool isText = llvm::all_of(
      section.drop_front(at - std::min<size_t>(at, 3)).take_front(6),
      llvm::isPrint);
  if (isText && llvm::isPrint(other))
    section[at] = other;
  else if (section[at] % 2 == 1) // A number of one byte stays one.
    section[at] = (random() % 2 ? other : section[at] + random() % 9 - 4) | 1;
}
