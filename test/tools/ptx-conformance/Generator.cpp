//===- Generator.cpp - Making probes from the ISA table -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::ptx::conformance;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;
using Shape = OperandSpec::Shape;

static constexpr int64_t singleOne = 0x3F800000, doubleOne = 0x3FF0000000000000;

static Node makeLeaf(Kind kind, int64_t value = 0) {
  return {Term::get(kind, value), {}, {}};
}

static Node makeRegister(DataType type) {
  Node node;
  node.info.kind = ValueInfo::Kind::Register;
  node.info.type = type;
  return node;
}

static DataType getBitsType(DataType type) {
  if (type == DataType::Pred)
    return type;
  return findDataType(
      TypeKind::Bits,
      std::max<unsigned>(llvm::PowerOf2Ceil(getBitWidth(type)), 8));
}

//===----------------------------------------------------------------------===//
// Valid instructions
//===----------------------------------------------------------------------===//

bool Generator::canProbe(const Form &form) {
  return llvm::all_of(form.operands, [](const OperandSpec *operand) {
    return operand->shape <= Shape::Pair;
  });
}

std::vector<SmallVector<Modifier>> Generator::chooseChains(const Form &form) {
  uint64_t count = 1;
  for (const Slot &slot : form.slots)
    count = llvm::SaturatingMultiply<uint64_t>(count, slot.members.size() +
                                                          slot.optional);
  auto decode = [&](uint64_t number) {
    SmallVector<Modifier> chain;
    for (const Slot &slot : form.slots) {
      size_t choices = slot.members.size() + slot.optional;
      size_t choice = number % choices;
      number /= choices;
      chain.push_back(choice < slot.members.size() ? slot.members[choice]
                                                   : Modifier::None);
    }
    return chain;
  };

  std::vector<SmallVector<Modifier>> chains;
  if (count <= chainsPerForm) {
    for (uint64_t number = 0; number < count; ++number)
      chains.push_back(decode(number));
    return chains;
  }
  // Rules may leave few chains valid, so look for those; keep some of the rest.
  unsigned valid = 0, broken = 0;
  for (uint64_t tries = 0;
       valid < chainsPerForm && tries < uint64_t(200) * chainsPerForm;
       ++tries) {
    SmallVector<Modifier> chain = decode(below(count));
    if (oneIn(2))
      for (auto [slot, modifier] : llvm::zip(form.slots, chain))
        if (slot.optional && oneIn(2))
          modifier = Modifier::None;
    bool isBroken = Variant(form, chain).getBrokenRule();
    if (isBroken && broken > chainsPerForm / 2)
      continue;
    ++(isBroken ? broken : valid);
    chains.push_back(chain);
  }
  return chains;
}

Node Generator::makeLiteral(const Operand &operand, DataType type) {
  if (!fitsType(Kind::Integer, type) &&
      !operand.spec->has(Allows::IntegerLiteral))
    return oneIn(2) ? makeLeaf(Kind::Single, singleOne)
                    : makeLeaf(Kind::Double, doubleOne);
  if (operand.spec->ranges.empty())
    return makeLeaf(Kind::Integer, pick(ArrayRef<int>({0, 1, 2, 8, 16, 32})));
  LiteralRange range = pick(operand.spec->ranges);
  int64_t steps = (range.last - range.first) / range.step;
  int64_t step = pick(ArrayRef<int64_t>({0, steps, int64_t(below(steps + 1))}));
  return makeLeaf(Kind::Integer, range.first + step * range.step);
}

/// A `plain` scalar is a register of just this type if it can be.
Node Generator::makeScalar(const Operand &operand, DataType type, bool plain) {
  const OperandSpec &spec = *operand.spec;
  if (spec.has(Allows::OnlySink) || (spec.has(Allows::Sink) && oneIn(6)))
    return makeLeaf(Kind::Sink);
  bool takesLiteral =
      !operand.isWritten() && !spec.has(Allows::OnlyRegister) &&
      (fitsType(Kind::Integer, type) || fitsType(Kind::Double, type));
  if (spec.has(Allows::OnlyLiteral) || (takesLiteral && !plain && oneIn(4)))
    return makeLiteral(operand, type);

  Node node =
      makeRegister(plain && isDeclarable(type) ? type : getBitsType(type));
  if (getKind(type) == TypeKind::Handle) {
    node.info.type = DataType::B64;
    if (oneIn(2))
      node.info = {ValueInfo::Kind::Variable, type, 1, false, false,
                   StateSpace::Global};
  } else if (!plain && isDeclarable(type) && oneIn(2)) {
    node.info.type = type;
  }
  if (!spec.selectors.empty() && !(spec.has(Allows::NoSelector) && oneIn(2)))
    node.term.selector = pick(spec.selectors);
  if (spec.has(Allows::Minus) && oneIn(4))
    node.term.prefix = Term::Prefix::Minus;
  if (type == DataType::Pred && !operand.isWritten() && oneIn(4))
    node.term.prefix = Term::Prefix::Not;
  if (spec.has(Allows::SpecialRegister) && !plain && oneIn(2)) {
    node = makeLeaf(Kind::SpecialRegister);
    node.term.index = below(SpecialRegister::all().size());
    if (node.term.getSpecialRegister().lanes > 1)
      node.term.selector = lookupModifier("y");
    if (!node.term.getSpecialRegister().directive.empty())
      node = makeRegister(getBitsType(type));
  }
  return node;
}

Node Generator::makeAddress(const Operand &operand) {
  StateSpace space = operand.space;
  bool isShared =
      space == StateSpace::Shared || space == StateSpace::SharedCluster;
  Node node = makeRegister(space == StateSpace::Tensor || (isShared && oneIn(2))
                               ? DataType::B32
                               : DataType::B64);
  node.info.space = space;
  if (space != StateSpace::Tensor && space != StateSpace::Param && oneIn(6)) {
    node.info = {
        ValueInfo::Kind::Variable, DataType::B8, 1, true, false, space};
    if (isShared || space == StateSpace::Generic)
      node.info.space =
          isShared || oneIn(2) ? StateSpace::Shared : StateSpace::Global;
  }
  if (!operand.spec->selectors.empty() && oneIn(8))
    node.term.selector = pick(operand.spec->selectors);
  return node;
}

Node Generator::makeOperand(const Operand &operand, bool inBrackets) {
  switch (operand.spec->shape) {
  case Shape::Scalar:
    return makeScalar(operand, pick(operand.types), /*plain=*/false);
  case Shape::Address: {
    Node node = makeAddress(operand);
    node.info.isAddress = !inBrackets;
    return node;
  }
  case Shape::Vector: {
    unsigned length = pick(operand.lengths);
    DataType type = pick(operand.types);
    if (length == 1 && operand.spec->has(Allows::NoBraces) && !oneIn(4))
      return makeScalar(operand, type, /*plain=*/false);
    if (getKind(type) != TypeKind::Format && oneIn(2))
      type = getBitsType(type);
    Node node = makeLeaf(Kind::Vector);
    for (unsigned i = 0; i < std::max(length, 1u); ++i)
      node.children.push_back(makeScalar(operand, type, /*plain=*/true));
    return node;
  }
  default: {
    bool isPair = operand.spec->shape == Shape::Pair;
    Node node = makeLeaf(isPair ? Kind::Pair : Kind::Brackets);
    node.children = makeOperands(operand.parts, !isPair);
    if (node.children.size() > 1)
      return node;
    node.children.front().info.isAddress = !isPair;
    return node.children.front();
  }
  }
}

std::vector<Node> Generator::makeOperands(ArrayRef<Operand> operands,
                                          bool inBrackets) {
  std::vector<Node> nodes;
  for (const Operand &operand : operands)
    if (!operand.spec->optional || oneIn(2))
      nodes.push_back(makeOperand(operand, inBrackets));
  return nodes;
}

//===----------------------------------------------------------------------===//
// Bounds and mistakes
//===----------------------------------------------------------------------===//

static SmallVector<const Target *> getTargets(const Support &support, bool in) {
  SmallVector<const Target *> targets;
  for (const Target &target : Target::all())
    if (!target.obscure && support.getLeastVersion(target).has_value() == in)
      targets.push_back(&target);
  return targets;
}

void Generator::addBounds(const Probe &probe, const Support &support,
                          std::vector<Probe> &probes) {
  auto add = [&](Version version, const Target *target) {
    if (version < target->since)
      return;
    probes.push_back(probe);
    probes.back().platform.version = version;
    probes.back().platform.target = target;
  };
  SmallVector<const Target *> having = getTargets(support, true);
  SmallVector<const Target *> lacking = getTargets(support, false);
  if (having.empty())
    return;
  // Both sides of each place where support starts or ends.
  for (const Target *target : {having.front(), pick(having)}) {
    ArrayRef<Version> versions = Version::all();
    for (size_t i = 0; i < versions.size(); ++i) {
      bool has = support.contains(versions[i], *target);
      if (has == (i > 0 && support.contains(versions[i - 1], *target)))
        continue;
      add(versions[i], target);
      if (i > 0)
        add(versions[i - 1], target);
    }
  }
  if (lacking.empty())
    return;
  const auto *next = llvm::lower_bound(lacking, having.front());
  if (next != lacking.begin())
    add(Version::latest(), next[-1]);
  add(Version::latest(), next == lacking.end()
                             ? pick(lacking)
                             : pick(ArrayRef(next, lacking.end())));
}

void Generator::mutateModifiers(Probe &probe, const Instruction &instruction) {
  SmallVector<StringRef> segments(llvm::split(probe.spelling, '.'));
  // Most mistakes borrow a modifier from a relative.
  SmallVector<const Form *> donors;
  bool fromAnywhere = oneIn(5);
  for (const Instruction &other : Instruction::all())
    if (fromAnywhere || other.mnemonic.split('.').first == segments.front())
      for (const Form &form : other.forms)
        if (!form.slots.empty())
          donors.push_back(&form);
  StringRef borrowed =
      donors.empty() ? "u32" : getName(pick(pick(pick(donors)->slots).members));

  size_t first = instruction.stem.count('.') + 1;
  size_t count = segments.size() - first;
  auto *at = segments.begin() + first + (count ? below(count) : 0);
  bool isNew = !llvm::is_contained(segments, borrowed) ||
               lookupDataType(borrowed) != DataType::None;
  switch (count ? below(6) : 0) {
  case 0:
  case 1:
    if (isNew)
      segments.insert(at + (count && oneIn(4)), borrowed);
    break;
  case 2:
  case 3:
    if (isNew)
      *at = borrowed;
    break;
  case 4:
    segments.erase(at);
    break;
  default:
    std::swap(*at, segments[first + below(count)]);
  }
  probe.spelling = llvm::join(segments, ".");
}

void Generator::mutateOperands(Probe &probe) {
  std::vector<Node> &operands = probe.operands;
  if (operands.empty())
    return operands.push_back(makeRegister(DataType::B32));
  Node *node = &operands[below(operands.size())];
  auto descend = [&] {
    while (!node->children.empty())
      node = &node->children[below(node->children.size())];
  };
  switch (below(12)) {
  case 0:
    return operands.pop_back();
  case 1:
    return operands.push_back(Node(operands.back()));
  case 2:
    *node = oneIn(2) ? makeLeaf(Kind::Sink) : makeRegister(DataType::B32);
    return;
  case 3:
    if (node->term.kind != Kind::Vector)
      return;
    if (node->children.size() > 1 && oneIn(2))
      return node->children.pop_back();
    return node->children.push_back(Node(node->children.back()));
  case 4:
    *node = makeLeaf(Kind::Single, singleOne);
    return;
  case 5:
  case 6:
    *node =
        makeLeaf(Kind::Integer,
                 node->term.kind == Kind::Integer && oneIn(2)
                     ? node->term.value + (oneIn(2) ? 1 : -1)
                     : pick(ArrayRef<int>({0, 1, 3, 4, 12, 16, 255, 256, -1})));
    return;
  default:
    descend();
    if (node->info.kind == ValueInfo::Kind::Register)
      node->info.type = pick(ArrayRef<DataType>(
          {DataType::Pred, DataType::B8, DataType::B16, DataType::B32,
           DataType::B64, DataType::B128, DataType::U16, DataType::U32,
           DataType::S32, DataType::U64, DataType::F16, DataType::F32,
           DataType::F64}));
  }
}

bool Generator::addProbes(const Instruction &instruction, const Form &form,
                          std::vector<Probe> &probes) {
  // A form's probes do not depend on which other forms are probed.
  random.seed(llvm::xxh3_64bits(instruction.mnemonic) + uint64_t(seed) * 1000 +
              (&form - instruction.forms.data()));
  std::vector<SmallVector<Modifier>> chains = chooseChains(form);
  size_t repeats = std::clamp<size_t>(
      chainsPerForm / std::max<size_t>(chains.size(), 1), 1, 16);
  bool anyAccepted = false;
  for (size_t number = 0; number < chains.size() * repeats; ++number) {
    Variant variant(form, chains[number % chains.size()]);
    Probe probe;
    probe.spelling = instruction.stem.str();
    for (Modifier modifier : variant.getSlots())
      if (modifier != Modifier::None)
        probe.spelling += ("." + getName(modifier)).str();

    // Rules on operands may refuse a random choice, so try a few.
    Support support;
    for (unsigned tries = 0; tries < 12 && support.empty(); ++tries) {
      probe.operands = makeOperands(variant.getOperands(), false);
      probe.platform.independentTextures =
          llvm::any_of(
              probe.operands,
              [](const Node &operand) {
                return operand.term.kind == Kind::Brackets &&
                       llvm::any_of(operand.children, [](const Node &part) {
                         return part.info.type == DataType::Samplerref;
                       });
              }) ||
          llvm::any_of(probe.operands,
                       [](const Node &operand) {
                         return operand.info.type == DataType::Samplerref;
                       }) ||
          tries % 4 == 3;
      support = probe.getSupport();
      if (variant.getBrokenRule() || (anyAccepted && oneIn(4)))
        break;
    }
    anyAccepted |= !support.empty();

    Support home = support;
    if (home.empty()) {
      home = Support::all();
      home.keepOnly(form.availability);
    }
    SmallVector<const Target *> targets = getTargets(home, true);
    if (targets.empty())
      continue;
    probe.platform.target =
        targets[targets.size() - 1 -
                below(std::min<size_t>(targets.size(), 16))];
    for (Version version : Version::all())
      if (home.contains(version, *probe.platform.target))
        probe.platform.version = version;
    probes.push_back(probe);
    if (support.empty())
      continue;

    addBounds(probe, support, probes);
    for (unsigned i = 0; i < mutantsPerChain; ++i) {
      probes.push_back(probe);
      if (oneIn(2))
        mutateModifiers(probes.back(), instruction);
      else
        mutateOperands(probes.back());
    }
  }
  return anyAccepted;
}
