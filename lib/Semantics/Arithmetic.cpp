//===- Arithmetic.cpp - What pure instructions compute --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Decoders.h"

#include <numeric>

namespace mlir::ptx::semantics {

IntegerFormat takeIntegerFormat(ModifierReader &modifiers, StringRef slotName) {
  DataType type = modifiers.takeType(slotName);
  if (std::optional<IntegerFormat> format = IntegerFormat::of(type))
    return *format;
  modifiers.refuse(type);
  return {32, false};
}

FloatFormat getFloatFormat(ModifierReader &modifiers, DataType type) {
  if (std::optional<FloatFormat> format = FloatFormat::of(type))
    return *format;
  modifiers.refuse(type);
  return {8, 23};
}

RoundingMode takeRounding(ModifierReader &modifiers) {
  return modifiers.takeOneOf({{"rn", RoundingMode::NearestTiesToEven},
                              {"rz", RoundingMode::TowardZero},
                              {"rm", RoundingMode::TowardNegative},
                              {"rp", RoundingMode::TowardPositive}},
                             RoundingMode::NearestTiesToEven);
}

Arithmetic Arithmetic::decode(Opcode opcode, ModifierReader &modifiers,
                              ArrayRef<ISA::Term> terms) {
  // Mnemonics such as `add` belong to two families, and the type says which.
  DataType type = ISA::getDataType(modifiers.getVariant().get("t"));
  if (Arithmetic arithmetic = IntegerFormat::of(type)
                                  ? decodeInteger(opcode, modifiers)
                                  : decodeFloat(opcode, modifiers))
    return arithmetic;
  for (auto decoder : {decodeBits, decodeComparison, decodeConversion})
    if (Arithmetic arithmetic = decoder(opcode, modifiers))
      return arithmetic;
  return decodeVideo(opcode, modifiers, terms);
}

llvm::Expected<Arithmetic> Arithmetic::decode(Opcode opcode,
                                              const ISA::Variant &variant,
                                              ArrayRef<ISA::Term> terms) {
  ModifierReader modifiers(variant);
  Arithmetic arithmetic = decode(opcode, modifiers, terms);
  StringRef mnemonic = ISA::Instruction::get(opcode).mnemonic;
  if (!arithmetic)
    return llvm::createStringError("'" + mnemonic + "' cannot be evaluated");
  if (ISA::Modifier modifier = modifiers.getUnsupported();
      modifier != ISA::Modifier::None)
    return llvm::createStringError("'" + mnemonic +
                                   "' cannot be evaluated with '." +
                                   ISA::getName(modifier) + "'");
  return arithmetic;
}

SmallVector<Word, 4> Arithmetic::evaluate(ArrayRef<Word> sources) const {
  assert(sources.size() == numSources && "wrong number of sources");
  SmallVector<Row, 8> file(numResults + numSources);
  SmallVector<RowIndex, 8> rows(file.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (auto [row, source] :
       llvm::zip(llvm::drop_begin(file, numResults), sources))
    row[0] = source;

  DefaultFloatEnvironment environment;
  run(file.data(), rows.data(), 1);
  SmallVector<Word, 4> results;
  for (const Row &row : ArrayRef(file).take_front(numResults))
    results.push_back(row[0]);
  return results;
}

Combiner decodeCombiner(ModifierReader &modifiers, DataType type,
                        bool flushesSubnormals) {
  std::optional<IntegerFormat> format = IntegerFormat::of(type);
  if (!format)
    return decodeFloatCombiner(modifiers, type, flushesSubnormals);
  IntegerFormat t = *format;
  return modifiers.takeOneOf<Combiner>(
      {{"and", std::bit_and<>()},
       {"or", std::bit_or<>()},
       {"xor", std::bit_xor<>()},
       {"add", std::plus<>()},
       {"exch", [](Word, Word b) { return b; }},
       {"min", [t](Word a, Word b) { return t.isLess(a, b) ? a : b; }},
       {"max", [t](Word a, Word b) { return t.isLess(a, b) ? b : a; }},
       {"inc", [t](Word a, Word b) { return t.isLess(a, b) ? a + 1 : 0; }},
       {"dec",
        [t](Word a, Word b) {
          return t.extend(a) == 0 || t.isLess(b, a) ? b : a - 1;
        }}},
      nullptr);
}

} // namespace mlir::ptx::semantics
