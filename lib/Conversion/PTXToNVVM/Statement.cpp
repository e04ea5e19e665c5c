//===- Statement.cpp - Instructions as inline assembly --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statement.h"

#include "InlineAsm.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;
using ISA::Term;

CarryChain ptx::findCarryChain(InstructionOpInterface first) {
  // Past this many other ops, passing the flag in a register costs less than
  // keeping all operands alive.
  constexpr unsigned maxGap = 64;
  CarryChain chain = {first};
  Value flag = getCarryOut(first);
  if (!flag)
    return chain;
  llvm::SmallDenseSet<Value> results(llvm::from_range, first->getResults());
  auto isResult = [&](Value value) { return results.contains(value); };
  unsigned gap = 0;
  for (Operation *op = first->getNextNode();
       op && op->getNumRegions() == 0 && gap++ < maxGap;
       op = op->getNextNode()) {
    if (llvm::none_of(op->getOperands(), isResult))
      continue;
    auto next = dyn_cast<InstructionOpInterface>(op);
    OpOperand *carry = next ? getCarryIn(next) : nullptr;
    // In one statement, no result can be a later op's predicate or old value.
    auto isOutOfReach = [&](OpOperand &operand) {
      return &operand != carry && isResult(operand.get()) &&
             (operand.get().getType().isInteger(1) ||
              operand.getOperandNumber() > carry->getOperandNumber());
    };
    if (!carry || carry->get() != flag ||
        llvm::any_of(op->getOpOperands(), isOutOfReach))
      break;
    chain.push_back(next);
    results.insert_range(op->getResults());
    if (Value written = getCarryOut(next))
      flag = written;
    gap = 0;
  }
  return chain;
}

namespace {
class StatementBuilder {
public:
  StatementBuilder(OpBuilder &builder, const CarryChain &chain,
                   Converters convert)
      : builder(builder), chain(chain), convert(convert),
        loc(chain.front()->getLoc()), assembly(builder, loc) {}

  SmallVector<Value> create();

private:
  bool isReadOutside(Value flag) const;
  void addResults(InstructionOpInterface op, const ISA::Binding &binding);
  std::string addInput(Value value, bool exactWidth = false,
                       unsigned numParts = 0);
  std::string addSymbol(SymbolOp symbol);
  void printFlagRestore(Value flag);
  void print(InstructionOpInterface op, const ISA::Binding &binding);

  OpBuilder &builder;
  const CarryChain &chain;
  Converters convert;
  Location loc;
  InlineAsmBuilder assembly;
  AsmEffects effects;
  /// For each result of an op: its number in the statement, and its name.
  llvm::SmallDenseMap<Value, std::pair<unsigned, std::string>> outputs;
  SmallVector<std::string, 1> lines;
};
} // namespace

static bool needsExactWidth(const ISA::Operand *operand) {
  return !operand->spec->has(ISA::Allows::WiderRegister);
}

bool StatementBuilder::isReadOutside(Value flag) const {
  return llvm::any_of(flag.getUsers(), [&](Operation *user) {
    return !llvm::is_contained(chain, dyn_cast<InstructionOpInterface>(user));
  });
}

void StatementBuilder::addResults(InstructionOpInterface op,
                                  const ISA::Binding &binding) {
  FragmentSizes sizes(op, binding);
  auto add = [&](OpResult result, Type type, bool exactWidth) {
    unsigned number = assembly.getNumResults();
    unsigned numParts = sizes.results[result.getResultNumber()];
    outputs[result] = {number, assembly.addResult(type, exactWidth, numParts)};
  };
  SyntaxAttr syntax = op.getSyntaxAttr();
  for (auto [term, operand] : llvm::zip(syntax.getTerms(), binding.operands))
    if (term.kind == Term::Kind::Result)
      add(op->getResult(term.index),
          convert.type(op->getResult(term.index).getType()),
          needsExactWidth(operand));

  // To pass one value through a wait twice would copy it while in flight.
  llvm::SmallDenseMap<Value, Value> passed;
  bool isWait = binding.variant->hasEffect(Effects::AwaitsResults);
  for (const Tie &tie : getTies(op)) {
    // The wait only reads a value that goes no further, which needs no copy.
    if (isWait && tie.result.use_empty())
      continue;
    Value first =
        passed.try_emplace(tie.operand->get(), tie.result).first->second;
    if (isWait && first != tie.result)
      outputs.try_emplace(tie.result, outputs.lookup(first));
    else if (!outputs.contains(tie.result))
      add(tie.result, convert.type(tie.result.getType()), /*exactWidth=*/false);
  }
  if (OpResult flag = getCarryOut(op); flag && isReadOutside(flag))
    add(flag, builder.getI32Type(), /*exactWidth=*/false);
}

std::string StatementBuilder::addSymbol(SymbolOp symbol) {
  // A variable that only the module's assembly declares has just its name.
  if (auto name = symbol->getAttrOfType<StringAttr>(
          PTXDialect::NameAttrHelper::getNameStr()))
    return escapeAsmText(name);
  auto type = LLVM::LLVMPointerType::get(
      builder.getContext(),
      getAddressSpace(getValueInfo(symbol.getType()).space).value_or(0));
  return assembly.addConstant(
      LLVM::AddressOfOp::create(builder, loc, type, symbol.getSymbolAttr()));
}

std::string StatementBuilder::addInput(Value value, bool exactWidth,
                                       unsigned numParts) {
  if (auto output = outputs.find(value); output != outputs.end())
    return output->second.second;
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return addSymbol(symbol);
  return assembly.addInput(convert.value(value), exactWidth, numParts);
}

/// Sets the carry flag to a value: adding all ones carries unless it is 0.
void StatementBuilder::printFlagRestore(Value flag) {
  std::optional<APInt> bits = getConstantBits(flag);
  std::string addend =
      bits ? std::to_string(bits->getZExtValue())
           : assembly.addInput(LLVM::ZExtOp::create(
                 builder, loc, builder.getI32Type(), convert.value(flag)));
  lines.push_back("add.cc.u32 " + assembly.declare(ISA::DataType::B32) + ", " +
                  addend + ", -1;");
}

void StatementBuilder::print(InstructionOpInterface op,
                             const ISA::Binding &binding) {
  FragmentSizes sizes(op, binding);
  llvm::SmallDenseMap<unsigned, Value> updated;
  llvm::SmallDenseSet<unsigned> tied;
  for (const Tie &tie : getTies(op)) {
    if (!outputs.contains(tie.result)) {
      addInput(tie.operand->get(), /*exactWidth=*/false,
               sizes.operands[tie.operand->getOperandNumber()]);
      continue;
    }
    updated[tie.operand->getOperandNumber()] = tie.result;
    unsigned number = outputs.lookup(tie.result).first;
    if (tied.insert(number).second)
      assembly.tie(number, convert.value(tie.operand->get()));
  }

  // The terms keep their places, so those of the op still name its operands.
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  InstructionParts parts(op);
  if (llvm::any_of(parts.inputs, [](Value input) {
        return getConstantBits(input).has_value();
      }))
    parts.absorbConstants(getPlatform(op));
  SmallVector<std::string> names(terms.size());
  size_t bracketsEnd = 0;
  for (auto [at, term] : llvm::enumerate(terms)) {
    std::string &name = names[at];
    if (term.kind == Term::Kind::Brackets)
      bracketsEnd = at + term.getSpan();
    if (term.kind == Term::Kind::Result)
      name = addInput(op->getResult(term.index));
    if (parts.terms[at].kind != Term::Kind::Input)
      continue;
    Value input = updated.lookup_or(term.index, op->getOperand(term.index));
    auto address = input.getDefiningOp<AddressOp>();
    if (Value base = address ? address.getBase() : input)
      name = addInput(base, needsExactWidth(binding.operands[at]),
                      sizes.operands[term.index]);
    if (IntegerAttr offset = address ? address.getOffsetAttr() : nullptr)
      name += (name.empty() ? "" : "+") + std::to_string(offset.getInt());
    if (at >= bracketsEnd &&
        (isa<AddressType>(input.getType()) ||
         binding.operands[at]->spec->shape == ISA::OperandSpec::Shape::Address))
      name = "[" + name + "]";
  }

  llvm::raw_string_ostream os(lines.emplace_back());
  if (parts.predicate)
    os << (parts.guard == Guard::IfFalse ? "@!" : "@")
       << addInput(parts.predicate) << ' ';
  os << op.getMatch().getSpelling() << (terms.empty() ? "" : " ");
  ISA::printTerms(os, parts.terms, [&](unsigned at) { os << names[at]; });
  os << ';';
}

SmallVector<Value> StatementBuilder::create() {
  auto bindings = llvm::map_to_vector<1>(
      chain, [](InstructionOpInterface op) { return &op.getBinding(); });
  for (auto [op, binding] : llvm::zip(chain, bindings))
    addResults(op, *binding);
  if (OpOperand *flag = getCarryIn(chain.front()))
    printFlagRestore(flag->get());
  for (auto [index, binding] : llvm::enumerate(bindings)) {
    InstructionOpInterface op = chain[index];
    print(op, *binding);
    effects |= AsmEffects::of(op, *binding->variant);
    if (Value flag = getCarryOut(op); flag && outputs.contains(flag))
      lines.push_back("addc.u32 " + addInput(flag) + ", 0, 0;");
  }
  effects.writesEarly = chain.size() > 1;

  SmallVector<Value> created =
      assembly.create(llvm::join(lines, "\n\t"), effects);
  SmallVector<Value> results;
  for (InstructionOpInterface op : chain) {
    for (Value result : op->getResults()) {
      auto output = outputs.find(result);
      Value value =
          output == outputs.end() ? Value() : created[output->second.first];
      if (value && result == getCarryOut(op))
        value = LLVM::ICmpOp::create(
            builder, loc, LLVM::ICmpPredicate::ne, value,
            LLVM::ConstantOp::create(builder, loc, value.getType(), 0));
      results.push_back(value);
    }
  }
  return results;
}

SmallVector<Value> ptx::createStatement(OpBuilder &builder,
                                        const CarryChain &chain,
                                        Converters convert) {
  return StatementBuilder(builder, chain, convert).create();
}
