//===- CheckStatements.cpp - Rules of single statements -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpChecker.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/MemRefs.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Feature;
using ISA::Term;

void OpChecker::check(Operation *op) {
  // These ops are frequent, so they skip the slow test for an interface.
  if (auto address = dyn_cast<AddressOp>(op))
    return checkOp(address);
  if (auto data = dyn_cast<DataOp>(op))
    return checkOp(data);
  if (auto *model = op->getName().getInterface<InstructionOpInterface>())
    return checkInstruction({op, model});
  if (std::optional<Storage> storage = Storage::of(op))
    checkStorage(op, *storage);
  else if (std::optional<Signature> signature = Signature::of(op))
    checkSignature(op, *signature);

  llvm::TypeSwitch<Operation *>(op)
      .Case<LocOp, DataRefOp, RegOp, SregOp, UnknownOp, FileOp,
            IntermediateSourceOp, SectionOp, ptx::ModuleOp>(
          [&](auto typed) { checkOp(typed); })
      .Case([&](LabelOp label) {
        checkName(label.getName());
        require(Feature::SectionLabel,
                isa_and_nonnull<SectionOp>(op->getParentOp()));
      })
      .Case([&](FallthroughOp) { checkSuccessors(op); })
      .Case([&](EndOp) { checkReturn(op, {}); })
      .Case<ConstantOp, UndefOp>([&](auto) {
        Type type = op->getResult(0).getType();
        if (!isValueType(type) && !isFragmentType(type) &&
            !(isa<UndefOp>(op) && isa<AddressType>(type)))
          require(false,
                  "a result must have a type of values, such as i32; found " +
                      quote(type));
        if (auto constant = dyn_cast<ConstantOp>(op))
          require(getConstantBits(constant.getValue()) ||
                      getVectorBits(constant.getValue()),
                  "expected a number or a vector of numbers");
      })
      .Case([&](TargetOp target) { checkTarget(target.getTarget()); })
      .Case([&](AliasOp) { require(Feature::AliasDirective); })
      .Case([&](LocIntermediateOp) { require(Feature::IntermediateSource); })
      .Case([&](CallPrototypeOp) { require(Feature::CallPrototypeDirective); })
      .Case([&](CallTargetsOp targets) {
        checkName(targets.getName());
        require(!targets.getCallees().empty(), "expected at least one callee");
        require(Feature::CallTargetsDirective);
      })
      .Case([&](BranchTargetsOp targets) {
        checkName(targets.getName());
        require(!targets.getLabels().empty(), "expected at least one label");
        require(Feature::BranchTargetsDirective);
      })
      .Case([&](PragmaOp pragma) {
        require(!pragma.getStrings().empty(), "expected at least one string");
        require(Feature::PragmaDirective);
        for (StringRef text :
             pragma.getStrings().getAsValueRange<StringAttr>()) {
          checkString(text);
          checkPragma(text, !isa_and_nonnull<ptx::ModuleOp>(op->getParentOp()));
        }
      })
      .Case([&](DwarfOp dwarf) {
        require(!dwarf.getText().contains('\n'), "expected a single line");
      })
      .Default([&](Operation *) { checkComposite(op); });
}

//===----------------------------------------------------------------------===//
// Instructions and their operands
//===----------------------------------------------------------------------===//

/// The table's faults speak of PTX's types. This adds the MLIR type of the
/// value at fault.
static void addTypeOfValue(InstructionOpInterface op, ISA::Fault &fault) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  if (fault.place != ISA::Fault::Place::Term || fault.index >= terms.size())
    return;
  const Term &term = terms[fault.index];
  if (term.kind != Term::Kind::Input && term.kind != Term::Kind::Result)
    return;
  Value value = term.kind == Term::Kind::Input ? op->getOperand(term.index)
                                               : op->getResult(term.index);
  if (auto address = value.getDefiningOp<AddressOp>();
      address && address->getNumOperands() > 0)
    value = address->getOperand(0);
  if (!isa<PTXDialect>(value.getType().getDialect()))
    fault.message += " (" + quote(value.getType()) + ")";
}

void OpChecker::checkInstruction(InstructionOpInterface op) {
  const ISA::Binding *shared =
      sharesBindings ? findAvailableBinding(op, platform) : nullptr;
  ISA::Binding own;
  if (!shared && (fault = op.check(platform, &own)))
    return addTypeOfValue(op, *fault);
  checkParameterUses(op, shared ? *shared : own);
  SyntaxAttr syntax = op.getSyntaxAttr();
  if (support)
    *support &= ISA::getSupport(op.getMatch(),
                                OperandInfos(op, syntax).getList(), platform);

  bool hasCallee = false;
  for (const Term &term : syntax.getTerms()) {
    hasCallee |= term.kind == Term::Kind::Callee;
    if (term.kind == Term::Kind::SpecialRegister)
      checkSpecialRegister(op, term.getSpecialRegister());
  }
  if (auto call = dyn_cast<CallOp>(*op)) {
    require(hasCallee == call.getCallee().has_value(),
            "a call has a 'callee' if, and only if, it is direct");
    checkPassedAddresses(op);
  }
  if (!isa<BraOp, BrxIdxOp, RetOp>(*op))
    return;

  size_t taken = op->getNumSuccessors() - syntax.isGuarded();
  require(op->hasSuccessors() || !syntax.isGuarded(),
          "a guarded terminator needs 'else' and the block to go on at");
  require(isa<BrxIdxOp>(*op) ? taken > 0 : taken == (isa<BraOp>(*op) ? 1 : 0),
          syntax.isGuarded()
              ? "a guarded branch needs its targets, then 'else' and a block"
              : "the successors do not match the operands");
  if (isa<RetOp>(*op))
    checkReturn(op, op.getImplicitOperands().getTypes());
  // MLIR's analyses do not see a return in an op that has a successor.
  require(!syntax.isGuarded() || syntax.getNumImplicit() == 0,
          "a 'ptx.ret' with values cannot be guarded; branch to it instead");
  checkSuccessors(op);
}

/// What may be done with a `.param` variable depends on whose it is.
void OpChecker::checkParameterUses(InstructionOpInterface op,
                                   const ISA::Binding &binding) {
  SyntaxAttr syntax = op.getSyntaxAttr();
  for (auto [at, term] : llvm::enumerate(syntax.getTerms())) {
    Value value =
        term.kind == Term::Kind::Input ? op->getOperand(term.index) : Value();
    if (!value || !isa<AddressType, VariableType>(value.getType()))
      continue;
    if (auto address = value.getDefiningOp<AddressOp>())
      value = address.getBase();
    auto type = value ? dyn_cast<VariableType>(value.getType()) : nullptr;
    if (!type || type.getSpace() != ISA::StateSpace::Param)
      continue;

    const ISA::OperandSpec &spec = *binding.operands[at]->spec;
    bool isPassed = spec.shape == ISA::OperandSpec::Shape::List;
    auto formal = dyn_cast<BlockArgument>(value);
    auto function =
        formal ? dyn_cast<FunctionOpInterface>(formal.getOwner()->getParentOp())
               : nullptr;
    if (!function || !formal.getOwner()->isEntryBlock()) {
      require(isPassed || spec.memoryAccess != ISA::Access::None,
              "the '.param' variable of a call has no address");
      require(isPassed || !syntax.isGuarded(),
              "an access to the '.param' variable of a call cannot be guarded");
    } else {
      bool isResult =
          function.getArgAttr(formal.getArgNumber(),
                              PTXDialect::ResultAttrHelper::getNameStr()) !=
          nullptr;
      require(!isPassed, "a function's own '.param' cannot be part of a call; "
                         "copy it through a register");
      require(isResult || !ISA::writes(spec.memoryAccess),
              "an input parameter cannot be written");
      require(!isResult || !ISA::reads(spec.memoryAccess),
              "a return parameter cannot be read");
    }
    if (fault) {
      fault->place = ISA::Fault::Place::Term;
      fault->index = at;
      return;
    }
  }
}

void OpChecker::checkSuccessors(Operation *op) {
  // MLIR's own verifier refuses a branch to the entry block.
  for (Block *successor : op->getSuccessors())
    for (Type type : successor->getArgumentTypes())
      if (!successor->isEntryBlock() && !isValueOrAddressType(type) &&
          !isFragmentType(type))
        require(false, "the arguments of a block must have types of values, "
                       "such as i32; found " +
                           quote(type));
  checkPassedAddresses(op);
}

void OpChecker::checkPassedAddresses(Operation *op) {
  for (Value operand : op->getOperands())
    require(!isa<AddressType>(operand.getType()) ||
                getValueInfo(operand).kind != ISA::ValueInfo::Kind::Register,
            "an address in a register cannot be passed on; pass the register");
}

void OpChecker::checkReturn(Operation *op, TypeRange returned) {
  auto type = op->getParentOp()->getAttrOfType<TypeAttr>("function_type");
  auto function = type ? dyn_cast<FunctionType>(type.getValue()) : nullptr;
  require(!function || llvm::equal(function.getResults(), returned),
          "a return needs 'ptx.ret with' one value for each result of the "
          "function, of its type");
}

void OpChecker::checkSpecialRegister(Operation *user,
                                     const ISA::SpecialRegister &special) {
  require(special.availability, "'%" + special.name + "'");
  if (special.directive.empty())
    return;
  std::optional<Signature> function =
      Signature::of(user->getParentOfType<KernelOp>());
  require(function && function->hasDirective(special.directive),
          "only a kernel with '." + special.directive + "' may read '%" +
              special.name + "'");
}

void OpChecker::checkOp(UnknownOp op) {
  if ((fault = checkOperandCounts(op, op.getSyntax())))
    return;
  checkName(op.getModifiers().getChain().split('.').first);
  require(op->getNumResults() == 0 && op.getSyntax().getNumImplicit() == 0,
          "an unknown instruction has no results or implicit operands");
  for (const Term &term : op.getSyntax().getTerms())
    require(term.kind != Term::Kind::Label && term.kind != Term::Kind::Callee,
            "an unknown instruction cannot branch or call");
}

void OpChecker::checkMemRefAddress(AddressOp op) {
  MemRefType type = op.getMemRef().getType();
  if ((fault = checkAddressable(type)))
    return;
  ISA::StateSpace space = op.getType().getSpace();
  require(getStateSpace(type) == space,
          "the base is in the " +
              ISA::getName(getStateSpace(type).value_or(space)) +
              " space, so the address must be too");
  size_t rank = type.getRank();
  require(op.getIndices().size() == rank, "expected " + Twine(rank) +
                                              " indices; found " +
                                              Twine(op.getIndices().size()));
  for (Type index : op.getIndices().getTypes())
    if (!index.isIndex())
      require(false,
              "an index must have the type 'index'; found " + quote(index));
}

void OpChecker::checkOp(AddressOp op) {
  if (op.getMemRef())
    return checkMemRefAddress(op);
  require(op.getIndices().empty(), "only a memref takes indices");
  if (!op.getBase()) {
    require(op.getOffsetAttr() != nullptr, "expected a base or an offset");
    return;
  }
  using Kind = ISA::ValueInfo::Kind;
  ISA::ValueInfo base = getValueInfo(op.getBase().getType());
  if (base.kind == Kind::Variable || base.isPointer) {
    require(base.space == op.getType().getSpace(),
            "the base is in the " + ISA::getName(base.space) +
                " space, so the address must be too");
    return;
  }
  // The instruction that uses the address says what is wrong with its type.
  if (base.kind != Kind::Register && !isValueType(op.getBase().getType()))
    require(false, "the base of an address must be a register, a variable, a "
                   "pointer or an integer, or a ranked memref; found " +
                       quote(op.getBase().getType()));
}

void OpChecker::checkOp(SregOp op) {
  unsigned width = 32;
  if (!op.isWarpSize()) {
    const ISA::SpecialRegister *special = op.getSpecialRegister();
    if (!special) {
      fault = ISA::explainUnknownSpecialRegister(op.getBareName());
      return;
    }
    StringRef component = op.getBareName().drop_front(special->name.size());
    if (special->lanes > 1)
      require(llvm::is_contained({".x", ".y", ".z"}, component),
              "'%" + special->name + "' needs one of '.x', '.y' and '.z'");
    else
      require(component.empty(), "'%" + special->name + "' has no components");
    checkSpecialRegister(op, *special);
    width = ISA::getBitWidth(special->type);
  }
  require(op.getType().getWidth() == width,
          "'" + op.getName() + "' has the type i" + Twine(width));
}

void OpChecker::checkOp(RegOp op) {
  DenseI64ArrayAttr indices = op.getIndicesAttr();
  Type type = op.getTypeAttr().getValue();
  if (!require(op.getCount().has_value() == (indices != nullptr),
               "'count' and 'indices' go together"))
    return;
  require(op->getNumResults() == (indices ? indices.size() : 1) &&
              llvm::all_of(op.getResultTypes(),
                           [&](Type result) { return result == type; }),
          "expected one result of the declared type for each register");
  int64_t previous = -1;
  for (int64_t index : indices ? indices.asArrayRef() : ArrayRef<int64_t>()) {
    require(index > previous && index < op.getCountAttr().getInt(),
            "indices must increase and be below the count");
    previous = index;
  }
  require(op.getCount().value_or(0) <= UINT32_MAX,
          "a range has fewer than 2^32 registers");
  // `%r1<4>` declares nothing that a name could reach.
  require(!indices || indices.empty() || !llvm::isDigit(op.getName().back()),
          "the name of a range cannot end in a digit");
}

//===----------------------------------------------------------------------===//
// The header
//===----------------------------------------------------------------------===//

static bool isVersionLike(StringRef text) {
  unsigned number = 0;
  return !text.consumeInteger(10, number) && text.consume_front(".") &&
         !text.getAsInteger(10, number);
}

static bool isTargetLike(StringRef name) {
  return name.starts_with("sm_") && isIdentifier(name);
}

void OpChecker::checkOp(ptx::ModuleOp op) {
  bool isFuture = op.getFuture();
  if (!(isFuture && isVersionLike(op.getVersion())) &&
      (fault = ISA::checkVersion(op.getVersion())))
    return;
  if (!(isFuture && isTargetLike(op.getTarget())) ||
      ISA::Target::lookup(op.getTarget()))
    checkTarget(op.getTarget());
  if (ArrayAttr options = op.getOptionsAttr()) {
    for (StringRef option : options.getAsValueRange<StringAttr>()) {
      std::optional<Feature> feature = ISA::lookupTargetOption(option);
      require(feature.has_value(), "unknown target option '" + option + "'");
      if (feature)
        require(*feature);
    }
  }
  require(!op.hasOption("texmode_unified") ||
              !op.hasOption("texmode_independent"),
          "a module has only one texturing mode");
  if (std::optional<uint32_t> size = op.getAddressSize()) {
    require(*size == 32 || *size == 64,
            "the address size must be 32 or 64; found " + Twine(*size));
    require(Feature::AddressSizeDirective);
  }

  DenseSet<Attribute> fileIndices;
  for (FileOp file : op.getBodyRegion().getOps<FileOp>())
    require(fileIndices.insert(file.getIndexAttr()).second,
            "two 'ptx.file' ops have the same index");
}

//===----------------------------------------------------------------------===//
// Debug information
//===----------------------------------------------------------------------===//

static bool isSectionName(StringRef name) {
  return name.consume_front(".") && isIdentifier(name) && name[0] != '%';
}

void OpChecker::checkOp(FileOp op) {
  checkString(op.getPath());
  require(op.getTimestamp() || !op.getSize(), "a size needs a timestamp");
  require(Feature::FileTimestamp, op.getTimestamp().has_value());
}

void OpChecker::checkOp(LocOp op) {
  StringAttr name = op.getFunctionNameAttr();
  require(!name == !op.getInlinedAt() && (name || !op.getFunctionNameOffset()),
          "'function_name' and 'inlined_at' go together");
  if (name && !isSectionName(name))
    checkName(name);
  require(Feature::InlinedLocation, name != nullptr);
}

void OpChecker::checkOp(IntermediateSourceOp op) {
  for (auto block : op.getBlocks().getAsRange<CodeBlockAttr>()) {
    checkString(block.getLanguage());
    require(!block.getText().contains(".source_end") &&
                (block.getText().empty() ||
                 !ISA::isNameCharacter(block.getText().front())),
            "source text must start with white space and not hold "
            "'.source_end'");
  }
  require(Feature::IntermediateSource);
}

void OpChecker::checkOp(SectionOp op) {
  require(isSectionName(op.getName()),
          "a section's name is a dot and an identifier, such as '.debug_info'");
  DenseSet<StringAttr> labels;
  for (Operation &inner : op.getBodyRegion().getOps()) {
    require(isa<DataOp, DataRefOp, LabelOp>(inner),
            "a section holds only data and labels");
    // The label's own verifier has yet to see that it has a name.
    auto label = dyn_cast<LabelOp>(inner);
    if (StringAttr name = label ? label.getProperties().name : nullptr)
      require(labels.insert(name).second,
              "this section has the label '" + name.getValue() + "' twice");
  }
  require(Feature::SectionDirective);
}

void OpChecker::checkOp(DataOp op) {
  unsigned width = op.getWidth();
  if (!require(llvm::is_contained({8u, 16u, 32u, 64u}, width),
               "data has 8, 16, 32 or 64 bits"))
    return;
  require(!op.getValues().empty(), "expected at least one value");
  require(Feature::SectionHalfWord, width == 16);
  for (int64_t value : op.getValues()) {
    require(llvm::isIntN(width, value) || llvm::isUIntN(width, value),
            Twine(value) + " does not fit in " + Twine(width) + " bits");
    require(Feature::SectionNegativeNumber, value < 0 && width < 64);
  }
}

void OpChecker::checkOp(DataRefOp op) {
  require(op.getWidth() == 32 || op.getWidth() == 64,
          "an address has 32 or 64 bits");
  if (!isSectionName(op.getName()))
    checkName(op.getName());
  if (StringAttr minus = op.getMinusAttr()) {
    checkName(minus);
    require(!op.getOffset(), "a difference of labels cannot have an offset");
    require(Feature::SectionLabelDifference);
  }
  require(Feature::SectionLabelOffset, op.getOffset().has_value());
}
