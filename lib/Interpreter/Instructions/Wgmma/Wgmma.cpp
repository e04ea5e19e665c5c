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
#include "Instructions/Matrix/Layouts.h"
#include "Instructions/Wgmma/Products.h"
#include "Instructions/Wgmma/SharedMatrix.h"

namespace mlir::ptx::interpreter {

constexpr unsigned warpsPerGroup = 4, rowsPerWarp = 16;

/// For each register, and each lane, the index of its first element in a tile.
using FragmentTable = std::vector<std::array<uint16_t, ISA::warpSize>>;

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
  FragmentTable aPlaces, dPlaces;
  /// Indices of operands.
  std::optional<unsigned> aDescriptor, metadata, aSign, bSign, aTransposition,
      bTransposition;
  unsigned addsD;
};

/// A warp's part of a product between its issue and its end.
struct PendingWgmma {
  void operator()(Warp &warp, LaneMask lanes) const;

  void splitMetadata(ProductData &data) const;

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

/// A warp's rows of A and of D are laid out as those of `mma`, for which
/// `perRun` elements of a row are neighbors in one lane.
static FragmentTable makeFragmentTable(unsigned numColumns, unsigned perRun,
                                       unsigned perRegister) {
  FragmentTable table(rowsPerWarp * numColumns / ISA::warpSize / perRegister);
  for (auto [reg, places] : llvm::enumerate(table)) {
    for (auto [lane, place] : llvm::enumerate(places)) {
      auto [row, column] = matrix::locateInFactor(
          rowsPerWarp, numColumns, perRun, lane, reg * perRegister);
      place = row * numColumns + column;
    }
  }
  return table;
}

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
  product.m = rowsPerWarp;
  product.n = *ISA::getNumber(shape, 1);
  product.k = *ISA::getNumber(shape, 2) / (hasBits ? 32 : 1);
  aPlaces = makeFragmentTable(product.getStoredDepth(), 32 / width, 32 / width);
  dPlaces =
      makeFragmentTable(product.n, 2, 32 / ISA::getBitWidth(product.dType));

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
  if (llvm::alignTo(Word(warp.index) + 1, warpsPerGroup) * ISA::warpSize >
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

/// Copies registers whose elements have `width` bits into a tile.
static void readFragment(const Warp &warp, const Operand &operand,
                         const FragmentTable &table, unsigned width,
                         MutableArrayRef<uint32_t> tile) {
  uint32_t mask = lowBits(UINT32_MAX, width);
  for (auto [reg, places] : llvm::zip_equal(operand.registers, table)) {
    NarrowWords words = warp.registers.readNarrow(reg);
    for (unsigned i = 0; i * width < 32; ++i)
      for (auto [word, place] : llvm::zip_equal(words, places))
        tile[place + i] = word >> i * width & mask;
  }
}

static void writeFragment(Warp &warp, const Operand &operand,
                          const FragmentTable &table, unsigned width,
                          ArrayRef<uint32_t> tile) {
  for (auto [reg, places] : llvm::zip_equal(operand.registers, table)) {
    NarrowWords words{};
    for (unsigned i = 0; i * width < 32; ++i)
      for (auto [word, place] : llvm::zip_equal(words, places))
        word |= tile[place + i] << i * width;
    warp.registers.writeNarrow(reg, words);
  }
}

void PendingWgmma::splitMetadata(ProductData &data) const {
  unsigned perRow = data.getCodesPerRow();
  for (auto [index, code] : llvm::enumerate(data.sparseCodes)) {
    auto [lane, bit] = matrix::locateSparseCode(
        form.width > 8, perRow, selector, index / perRow, index % perRow);
    code = lowBits(metadata[lane] >> bit, 4);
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
    readFragment(warp, instruction.operands[1], form.aPlaces, form.width,
                 data.a);
  else if (!a->read(warp, lanes, rank, format,
                    {firstRow, product.m, depth, data.a.data(), depth, 1}))
    return;
  if (!b->read(warp, lanes, rank, format,
               {0, product.n, product.k, data.b.data(), 1, product.n}))
    return;
  splitMetadata(data);
  const Operand &d = instruction.operands[0];
  unsigned sumWidth = ISA::getBitWidth(product.dType);
  if (addsD)
    readFragment(warp, d, form.dPlaces, sumWidth, data.d);
  if (data.multiply(warp, 0, semantics::MatrixFamily::Wgmma))
    writeFragment(warp, d, form.dPlaces, sumWidth, data.d);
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
