//===- Wgmma.cpp - Products of a warpgroup --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each warp computes its own rows, and does so only when it waits for them.
// Until then it has read neither shared memory nor its registers of A and D.
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Wgmma/Fragments.h"
#include "Instructions/Wgmma/Products.h"
#include "Instructions/Wgmma/SharedMatrix.h"

namespace mlir::ptx::interpreter {

constexpr unsigned warpsPerGroup = 4;

namespace {
/// What the modifiers of a `wgmma.mma_async` say.
struct WgmmaForm {
  explicit WgmmaForm(ModifierReader &modifiers);

  void operator()(Warp &warp, const Instruction &instruction,
                  LaneMask lanes) const;

  /// One warp's part.
  semantics::MatrixProduct product;
  /// The bits of an element of A or B. Single bits go by words.
  unsigned width;
  /// Indices of operands.
  std::optional<unsigned> aDescriptor, metadata, aSign, bSign, aTransposition,
      bTransposition;
  unsigned addsD;
};

/// A warp's part of a product between its issue and its end.
struct PendingWgmma {
  void operator()(Warp &warp, LaneMask lanes) const;

  void readFactorRegisters(const Warp &warp, ProductData &data) const;
  void splitMetadata(ProductData &data) const;
  void readSums(const Warp &warp, ProductData &data) const;
  void writeSums(Warp &warp, const ProductData &data) const;

  const WgmmaForm &form;
  const Instruction &instruction;
  /// Empty if A is in registers.
  std::optional<SharedMatrix> a = {};
  std::optional<SharedMatrix> b = {};
  bool addsD = false, negates = false;
  NarrowWords metadata = {};
  unsigned selector = 0;
};
} // namespace

WgmmaForm::WgmmaForm(ModifierReader &modifiers) {
  ISA::Modifier shape = modifiers.takeSlot("shape");
  product.aType = modifiers.takeType("atype");
  product.bType = modifiers.takeType("btype");
  product.dType = modifiers.takeType("dtype");
  product.saturates = modifiers.take("satfinite");
  product.isSparse = modifiers.take("sp");
  modifiers.skip({"and", "popc"});

  bool hasBits = product.aType == DataType::B1;
  width = hasBits ? 32 : ISA::getBitWidth(product.aType);
  product.m = wgmmaRowsPerWarp;
  product.n = *ISA::getNumber(shape, 1);
  product.k = *ISA::getNumber(shape, 2) / (hasBits ? 32 : 1);

  auto find = [&](StringRef name) {
    return findOperand(modifiers.getVariant(), name);
  };
  aDescriptor = find("aDesc");
  metadata = find("spMeta");
  addsD = *find("scaleD");
  aSign = find("immScaleA");
  bSign = find("immScaleB");
  aTransposition = find("immTransA");
  bTransposition = find("immTransB");
}

void WgmmaForm::operator()(Warp &warp, const Instruction &instruction,
                           LaneMask lanes) const {
  if (llvm::alignTo(warp.index + 1, warpsPerGroup) * ISA::warpSize >
      getVolume(warp.grid.options.block))
    return warp.fail(0, "'wgmma' needs a whole warpgroup of 128 threads");
  auto get = [&](std::optional<unsigned> operand) -> Word {
    return operand ? warp.get(instruction.operands[*operand], 0) : 0;
  };
  auto decode = [&](unsigned operand, StringRef name, bool isTransposed) {
    return SharedMatrix::decode(warp, 0, ISA::DescriptorFamily::Wgmma,
                                get(operand), name, isTransposed);
  };
  PendingWgmma pending{*this, instruction};
  if (aDescriptor)
    pending.a = decode(*aDescriptor, "A", get(aTransposition));
  pending.b = decode(2, "B", get(bTransposition));
  pending.addsD = get(addsD);
  pending.negates = get(aSign) != get(bSign);
  if (metadata) {
    pending.metadata =
        warp.registers.readNarrow(instruction.operands[*metadata].registers[0]);
    pending.selector = get(*metadata + 1);
  }
  if (!warp.hasFaulted())
    warp.cluster.async.issue(warp, {AsyncStream::Wgmma, lanes, pending});
}

void PendingWgmma::readFactorRegisters(const Warp &warp,
                                       ProductData &data) const {
  unsigned perWord = 32 / form.width, depth = form.product.getStoredDepth();
  for (auto [index, reg] : llvm::enumerate(instruction.operands[1].registers)) {
    NarrowWords words = warp.registers.readNarrow(reg);
    for (auto [lane, word] : llvm::enumerate(words)) {
      auto [row, column] = locateWgmmaFactor(lane, index);
      for (unsigned i = 0; i < perWord; ++i)
        data.a[row * depth + column * perWord + i] =
            lowBits(word >> i * form.width, form.width);
    }
  }
}

void PendingWgmma::splitMetadata(ProductData &data) const {
  unsigned perRow = data.getCodesPerRow();
  for (auto [index, code] : llvm::enumerate(data.sparseCodes)) {
    auto [lane, bit] = locateWgmmaMetadata(form.width, selector, index / perRow,
                                           index % perRow);
    code = lowBits(metadata[lane] >> bit, 4);
  }
}

/// The two halves of an `.f16x2` are neighbors in their row.
void PendingWgmma::readSums(const Warp &warp, ProductData &data) const {
  bool hasPairs = form.product.dType == DataType::F16;
  for (auto [index, reg] : llvm::enumerate(instruction.operands[0].registers)) {
    NarrowWords words = warp.registers.readNarrow(reg);
    for (auto [lane, word] : llvm::enumerate(words)) {
      auto [row, column] = locateWgmmaSum(lane, index << hasPairs);
      uint32_t *sum = &data.d[row * form.product.n + column];
      sum[0] = word;
      if (hasPairs)
        sum[1] = word >> 16;
    }
  }
}

void PendingWgmma::writeSums(Warp &warp, const ProductData &data) const {
  bool hasPairs = form.product.dType == DataType::F16;
  for (auto [index, reg] : llvm::enumerate(instruction.operands[0].registers)) {
    NarrowWords words;
    for (auto [lane, word] : llvm::enumerate(words)) {
      auto [row, column] = locateWgmmaSum(lane, index << hasPairs);
      const uint32_t *sum = &data.d[row * form.product.n + column];
      word = hasPairs ? sum[0] | sum[1] << 16 : sum[0];
    }
    warp.registers.writeNarrow(reg, words);
  }
}

void PendingWgmma::operator()(Warp &warp, LaneMask lanes) const {
  ProductData data(form.product);
  data.product.negates = negates;
  const semantics::MatrixProduct &product = data.product;
  ChunkFormat format{form.width, form.width};
  unsigned rank = warp.block.rank, depth = product.getStoredDepth();
  unsigned firstRow = warp.index % warpsPerGroup * product.m;
  if (!a)
    readFactorRegisters(warp, data);
  else if (!a->read(warp, lanes, rank, format,
                    {firstRow, product.m, depth, data.a.data(), depth, 1}))
    return;
  if (!b->read(warp, lanes, rank, format,
               {0, product.n, product.k, data.b.data(), 1, product.n}))
    return;
  splitMetadata(data);
  if (addsD)
    readSums(warp, data);
  if (data.multiply(warp, 0, semantics::MatrixFamily::Wgmma))
    writeSums(warp, data);
}

Behavior decodeWgmma(Opcode opcode, ModifierReader &modifiers) {
  constexpr AsyncStream stream = AsyncStream::Wgmma;
  switch (opcode) {
  case Opcode::WgmmaMmaAsync:
  case Opcode::WgmmaMmaAsyncSp:
    return makeAligned(modifiers, WgmmaForm(modifiers));
  case Opcode::WgmmaFence:
    return makeAligned(modifiers, [](Warp &, const Instruction &, LaneMask) {});
  case Opcode::WgmmaCommitGroup:
    return makeAligned(modifiers,
                       [](Warp &warp, const Instruction &, LaneMask lanes) {
                         warp.cluster.async.commitGroup(warp, lanes, stream);
                       });
  case Opcode::WgmmaWaitGroup:
    return makeAligned(
        modifiers, [](Warp &warp, const Instruction &wait, LaneMask lanes) {
          warp.cluster.async.waitForGroups(warp, lanes, stream,
                                           warp.get(wait.operands[0], 0));
        });
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
