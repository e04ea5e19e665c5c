//===- Mma.cpp - Issuing a tcgen05.mma ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/PendingMma.h"
#include "Wording.h"

#include <numeric>

namespace mlir::ptx::interpreter {

namespace {
/// What the modifiers of a `tcgen05.mma` say.
class MmaForm {
public:
  MmaForm(Opcode opcode, ModifierReader &modifiers);

  void operator()(Warp &warp, const Instruction &instruction,
                  unsigned thread) const;

private:
  unsigned countScales(unsigned k) const;
  /// What the instruction, and not the descriptor alone, asks of the fields.
  ISA::MaybeFault checkFields(const ISA::MmaDescriptor &fields) const;
  ISA::MaybeFault checkOperands(const PendingMma &mma) const;

  /// Holds what a descriptor does not encode.
  ISA::MmaDescriptor model;
  bool isSparse, shiftsA;
  /// The scales of a row if K is not 96; 0 without block scaling.
  unsigned usualScales = 0;
  /// Indices of operands. D, A and B are the first three.
  unsigned descriptor, addsD;
  std::optional<unsigned> aDescriptor, metadata, scales, disabledLanes,
      addendScale, zeroColumns;
};
} // namespace

MmaForm::MmaForm(Opcode opcode, ModifierReader &modifiers)
    : isSparse(modifiers.take("sp")), shiftsA(modifiers.take("ashift")) {
  const ISA::Variant &variant = modifiers.getVariant();
  ISA::Modifier kind = modifiers.takeSlot("kind");
  model.kind = ISA::getName(kind).split("::").second;
  if (model.kind == "ti16")
    modifiers.refuse(kind);
  model.ctaGroup = takeGroupSize(modifiers);
  model.weightStationary =
      opcode == Opcode::Tcgen05MmaWs || opcode == Opcode::Tcgen05MmaWsSp;
  if (modifiers.take("block_scale")) {
    modifiers.takeSlot("scale");
    bool hasFour = variant.has("scale_vec::4X") || variant.has("block16");
    usualScales = model.kind == "mxf8f6f4" ? 1 : hasFour ? 4 : 2;
  }
  // A collector is a cache that the hardware is free to ignore.
  for (ISA::Modifier modifier : variant.getSlots())
    if (ISA::getName(modifier).starts_with("collector::"))
      modifiers.take(ISA::getName(modifier));

  descriptor = *findOperand(variant, "idesc");
  addsD = *findOperand(variant, "enableInputD");
  aDescriptor = findOperand(variant, "aDesc");
  metadata = findOperand(variant, "spMetaTmem");
  scales = findOperand(variant, "scaleATmem");
  disabledLanes = findOperand(variant, "disableOutputLane");
  addendScale = findOperand(variant, "scaleInputD");
  zeroColumns = findOperand(variant, "zeroColumnMaskDesc");
}

unsigned MmaForm::countScales(unsigned k) const {
  return k == 96 ? usualScales * 3 / 2 : usualScales;
}

ISA::MaybeFault MmaForm::checkFields(const ISA::MmaDescriptor &fields) const {
  if (fields.sparse != isSparse)
    return ISA::Fault("'sparse' must be set if, and only if, the instruction "
                      "has '.sp'");
  int64_t maxSelector = ISA::getBitWidth(fields.aType) > 8 ? 1 : 0;
  if (fields.sparsitySelector > maxSelector)
    return ISA::Fault("'sparsity_selector' must be at most " +
                      Twine(maxSelector) + " for the kind '" + fields.kind +
                      "'; found " + Twine(fields.sparsitySelector));
  if (fields.transposeA && !aDescriptor)
    return ISA::Fault("'transpose_a' needs A in shared memory");
  if (shiftsA && fields.m < 128)
    return ISA::Fault("'m' must be 128 or 256 with '.ashift'");
  if (fields.scaleType == DataType::Ue4m3 && usualScales != 4)
    return ISA::Fault("a 'scale_type' of ue4m3 needs '.scale_vec::4X' or "
                      "'.block16'");
  // The scales of successive products follow each other without gaps.
  unsigned step = std::gcd(countScales(*fields.k), 4U);
  if (fields.scaleIdA % step != 0 || fields.scaleIdB % step != 0)
    return ISA::Fault("'scale_id_a' and 'scale_id_b' must be multiples of " +
                      Twine(step) + " here");
  return std::nullopt;
}

static ISA::MaybeFault checkSwizzle(const SharedMatrix &matrix, DataType type,
                                    StringRef name) {
  if (!matrix.isTransposed ||
      (matrix.descriptor.layout.atomicity == 32) == (type == DataType::Tf32))
    return std::nullopt;
  return ISA::Fault("the descriptor of a transposed " + name +
                    " must have an 'atomicity' of 32 for tf32, and of 16 for "
                    "other types");
}

ISA::MaybeFault MmaForm::checkOperands(const PendingMma &mma) const {
  const ISA::MmaDescriptor &fields = mma.fields;
  bool isHalfUsed = Quarter(fields, 0).isHalfUsed();
  if (mma.d.lane != 0 && !(isHalfUsed && mma.d.lane == lanesPerQuarter / 2))
    return ISA::Fault(Twine("the address of D must have the lane 0") +
                      (isHalfUsed ? " or 16" : "") + "; found " +
                      Twine(mma.d.lane));
  if ((!aDescriptor && mma.a.lane != mma.d.lane) ||
      (metadata && mma.metadata.lane != mma.d.lane))
    return ISA::Fault("the addresses of A and of the metadata must have the "
                      "same lane as that of D");
  if (mma.aScales.lane != 0 || mma.bScales.lane != 0)
    return ISA::Fault("the addresses of the scales must have the lane 0");
  int64_t maxShift = std::min(fields.maxShift, fields.m / 2);
  if (mma.zeroColumns.getShift() > maxShift)
    return ISA::Fault(
        "the zero-column mask shifts by " + Twine(mma.zeroColumns.getShift()) +
        " columns, but 'max_shift' and 'm' allow " + Twine(maxShift));
  if (mma.sharedA)
    if (ISA::MaybeFault fault = checkSwizzle(*mma.sharedA, fields.aType, "A"))
      return fault;
  return checkSwizzle(mma.b, fields.bType, "B");
}

void MmaForm::operator()(Warp &warp, const Instruction &instruction,
                         unsigned thread) const {
  ArrayRef<Operand> operands = instruction.operands;
  auto get = [&](std::optional<unsigned> index) -> Word {
    return index && operands[*index].isPresent()
               ? warp.get(operands[*index], thread)
               : 0;
  };
  auto getCell = [&](unsigned index) {
    return Cell::fromAddress(warp.getAddress(operands[index], thread));
  };
  auto decode = [&](unsigned index, StringRef name, bool isTransposed) {
    return SharedMatrix::decode(warp, thread, ISA::DescriptorFamily::Tcgen05,
                                get(index), name, isTransposed);
  };

  PendingMma mma;
  mma.fields = model;
  uint32_t bits = get(descriptor);
  ISA::MaybeFault fault = ISA::decodeMmaDescriptor(bits, mma.fields);
  if (fault || (fault = checkFields(mma.fields)))
    return warp.fail(thread, "invalid instruction descriptor " +
                                 formatHex(bits) + ": " + fault->message);

  mma.d = getCell(0);
  if (aDescriptor)
    mma.sharedA = decode(1, "A", mma.fields.transposeA);
  else
    mma.a = getCell(1);
  mma.b = decode(2, "B", mma.fields.transposeB).value_or(SharedMatrix());
  if (metadata)
    mma.metadata = getCell(*metadata);
  if (scales) {
    mma.aScales = getCell(*scales);
    mma.bScales = getCell(*scales + 1);
  }
  if (disabledLanes)
    for (auto [mask, reg] :
         llvm::zip(mma.disabledLanes, operands[*disabledLanes].registers))
      mask = warp.registers.get(reg, thread);
  mma.numScales = countScales(*mma.fields.k);
  mma.addsD = get(addsD);
  mma.shiftsA = shiftsA;
  mma.addendExponent = -int(get(addendScale));
  mma.zeroColumns = {get(zeroColumns)};

  if (ISA::MaybeFault misuse = checkOperands(mma))
    warp.fail(thread, misuse->message);
  if (checkGroup(warp, thread, model.ctaGroup) && !warp.hasFaulted())
    issueToTensorCore(warp, thread, mma);
}

Behavior decodeTcgen05Product(Opcode opcode, ModifierReader &modifiers) {
  return makeForEachLane(MmaForm(opcode, modifiers));
}

} // namespace mlir::ptx::interpreter
