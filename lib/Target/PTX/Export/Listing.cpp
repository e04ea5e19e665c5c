//===- Listing.cpp - The PTX text of parts of a module --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Listing.h"

#include "FunctionPrinter.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::ptx;

class Listing::Impl : public FunctionPrinter {
public:
  Impl(FunctionOpInterface function, const SymbolTable &symbols)
      : FunctionPrinter(function, symbols, "\n", /*useLayout=*/false) {
    for (Block &block : function.getFunctionBody())
      numbers.try_emplace(&block, numbers.size());
  }

  std::string nameOf(Value value);
  void listFunction();
  void listBlock(Block &block);
  /// Without the labels, tables and jumps that export may add around it.
  void listOp(Operation *op);
  std::string takeText() {
    failures.clear();
    return std::exchange(writer, Writer("\n")).getText().rtrim().str();
  }

  DenseMap<Block *, unsigned> numbers;

private:
  StringRef getValueName(Value value) override;
  AsmState &getAsmState();
  void listComment(const Twine &text);
  void listValues(StringRef verb, ValueRange values);
  void listHiddenOperands(Operation *op);
  void listAsMLIR(Operation *op);

  std::optional<AsmState> asmState;
  std::string valueName;
};

AsmState &Listing::Impl::getAsmState() {
  if (!asmState)
    asmState.emplace(function,
                     OpPrintingFlags().assumeVerified().useLocalScope());
  return *asmState;
}

StringRef Listing::Impl::getValueName(Value value) {
  valueName.clear();
  llvm::raw_string_ostream os(valueName);
  value.printAsOperand(os, getAsmState());
  return valueName;
}

std::string Listing::Impl::nameOf(Value value) {
  if (auto special = value.getDefiningOp<SregOp>())
    return ("%" + special.getBareName()).str();
  StringRef name = getName(value);
  return (name.empty() ? getValueName(value) : name).str();
}

void Listing::Impl::listComment(const Twine &text) {
  statement(nullptr, Margin::Indented, [&] { writer.token("// " + text); });
}

void Listing::Impl::listValues(StringRef verb, ValueRange values) {
  if (!values.empty())
    listComment(
        verb + " " +
        llvm::join(llvm::map_to_vector(
                       values, [&](Value value) { return nameOf(value); }),
                   ", "));
}

/// The operands and results of value form that an instruction's text lacks.
void Listing::Impl::listHiddenOperands(Operation *op) {
  if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
    listValues("with", instruction.getImplicitOperands());
    listValues("else", instruction.getOldValues());
    listValues("gives", op->getResults().drop_front(
                            instruction.getSyntaxAttr().getNumResults()));
  }
  if (op->hasSuccessors())
    for (auto [block, passed] :
         llvm::zip(op->getSuccessors(), getAllSuccessorOperands(op)))
      listValues(names.isBranchedTo(block)
                     ? ("passes to " + names.getLabel(block) + ":").str()
                     : "passes on:",
                 passed);
}

void Listing::Impl::listAsMLIR(Operation *op) {
  std::string text;
  llvm::raw_string_ostream os(text);
  op->print(os, getAsmState());
  for (StringRef line : llvm::split(text, '\n'))
    listComment(line);
}

/// Whether the value is an address that cannot be written as `[base+offset]`.
static bool isOpaqueAddress(Value value) {
  if (auto address = value.getDefiningOp<AddressOp>())
    return static_cast<bool>(address.getMemRef());
  return getValueInfo(value.getType()).isAddress;
}

static bool hasPTXText(Operation *op) {
  if (!isa_and_nonnull<PTXDialect>(op->getDialect()))
    return false;
  if (isa<AddressOp>(op))
    return !isOpaqueAddress(op->getResult(0));
  if (isa<InstructionOpInterface, UnknownOp>(op))
    return llvm::none_of(op->getOperands(), isOpaqueAddress);
  return op->getNumResults() == 0 ||
         isa<RegOp, VarOp, SymbolOp, SregOp, CallTargetsOp, CallPrototypeOp>(
             op);
}

void Listing::Impl::listOp(Operation *op) {
  if (!hasPTXText(op))
    return listAsMLIR(op);
  if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
    const ISA::Match &match = instruction.getMatch();
    return printInstruction(op, match.getSpelling(),
                            match.getNumJoinedSegments(),
                            instruction.getSyntaxAttr());
  }
  printOp(op);
  if (!std::exchange(failures, {}).empty() || writer.getText().empty())
    listAsMLIR(op);
}

void Listing::Impl::listBlock(Block &block) {
  if (block.isEntryBlock()) {
    for (Operation *op : names.getHoisted())
      printOp(hoisting = op);
    hoisting = nullptr;
  }
  if (names.needsNewLabel(&block))
    printLabel(nullptr, names.getLabel(&block));
  bool hasLabelOp = !block.empty() && isa<LabelOp>(block.front());
  if (hasLabelOp)
    printOp(&block.front());
  if (!block.isEntryBlock())
    listValues("takes", block.getArguments());
  for (Operation &op : llvm::drop_begin(block, hasLabelOp)) {
    if (hasPTXText(&op)) {
      printOp(&op);
      listHiddenOperands(&op);
    }
    if (!hasPTXText(&op) || !std::exchange(failures, {}).empty())
      listAsMLIR(&op);
  }
}

/// The storage that export would give a parameter of value form.
static Type getDeclaredType(Type type, bool inKernel) {
  if (isa<RegisterType, VariableType>(type))
    return type;
  ISA::DataType scalar = getValueInfo(type).type;
  if (!isValueType(type) || !ISA::isDeclarable(scalar))
    scalar = ISA::DataType::B64;
  if (inKernel && scalar != ISA::DataType::Pred)
    return VariableType::get(type.getContext(), ISA::StateSpace::Param,
                             /*alignment=*/0, scalar, /*lanes=*/1, {});
  return RegisterType::get(type.getContext(), scalar, /*lanes=*/1);
}

void Listing::Impl::listFunction() {
  std::optional<Signature> signature = Signature::of(function);
  assert(signature && "expected a 'ptx.kernel' or 'ptx.func'");
  for (Parameter &parameter : signature->parameters)
    parameter.type = getDeclaredType(parameter.type, signature->isKernel);
  Region &body = function.getFunctionBody();
  for (auto [parameter, argument] :
       llvm::zip(llvm::reverse(signature->parameters),
                 llvm::reverse(body.getArguments())))
    parameter.name = getName(argument);
  statement(nullptr, Margin::None, [&] {
    printSignature(*signature, /*isPrototype=*/false);
    writer.token(body.empty() ? ";" : "{",
                 body.empty() ? Gap::None : Gap::Line);
  });
  for (Block &block : body)
    listBlock(block);
  if (!body.empty())
    statement(nullptr, Margin::None, [&] { writer.token("}"); });
}

//===----------------------------------------------------------------------===//
// Listing
//===----------------------------------------------------------------------===//

Listing::Listing(FunctionOpInterface function, const SymbolTable &symbols)
    : function(function), impl(std::make_unique<Impl>(function, symbols)) {}

Listing::~Listing() = default;

std::string Listing::getName(Value value) { return impl->nameOf(value); }

StringRef Listing::getLabel(Block *block) const {
  if (impl->names.isBranchedTo(block))
    return impl->names.getLabel(block);
  bool hasLabelOp = !block->empty() && isa<LabelOp>(block->front());
  return hasLabelOp ? impl->names.getName(&block->front()) : "";
}

unsigned Listing::getNumber(Block *block) const {
  return impl->numbers.at(block);
}

std::string Listing::getText(Operation *op) {
  impl->listOp(op);
  return StringRef(impl->takeText()).ltrim().str();
}

std::string Listing::getText(Block *block) {
  impl->listBlock(*block);
  return impl->takeText();
}

std::string Listing::getText() {
  impl->listFunction();
  return impl->takeText();
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

namespace {
class VariablePrinter : public Printer {
public:
  explicit VariablePrinter(GlobalOp variable)
      : Printer("\n", /*useLayout=*/false) {
    printVariables(variable, Margin::None);
  }

private:
  Operation *getDeclarationAt(Operation *op) final { return op; }
  StringRef getName(Operation *declaration) final {
    return cast<GlobalOp>(declaration).getSymName();
  }
  StringRef getName(Value) final { return ""; }
};
} // namespace

std::string ptx::getDeclarationText(GlobalOp variable) {
  return VariablePrinter(variable).writer.getText().rtrim().str();
}
