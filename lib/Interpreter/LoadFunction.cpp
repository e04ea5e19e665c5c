//===- LoadFunction.cpp - Decodes the body of a function ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockOrder.h"
#include "Loader.h"

namespace mlir::ptx::interpreter {

RowIndex FunctionLoader::getRegister(Value value) {
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return module.getRegister(symbol.getSymbolAttr().getAttr());
  auto [entry, isNew] = registers.try_emplace(value);
  if (isNew)
    entry->second = module.addRegister(cast<RegisterType>(value.getType()));
  return entry->second;
}

Operand FunctionLoader::getAddress(Value value, Location use) {
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return module.getAddress(module.lookup(symbol.getSymbolAttr().getAttr()),
                             use);
  if (auto known = variables.find(value); known != variables.end())
    return known->second;

  auto type = dyn_cast<VariableType>(value.getType());
  if (type && (type.getSpace() == StateSpace::Local ||
               type.getSpace() == StateSpace::Param)) {
    if (type.isUnsized())
      module.fail(use, "the interpreter needs the size of this variable");
    Operand address{{function.firstRow}};
    address.space = type.getSpace();
    Word alignment = std::min(type.getEffectiveAlignment(), maxStackBytes);
    address.offset = reserve(function.frameSize, type.getSize(), alignment, 0);
    function.frameAlignment = std::max(function.frameAlignment, alignment);
    if (function.frameSize > maxStackBytes)
      module.fail(use, "the function's variables need more than the " +
                           Twine(maxStackBytes) + " bytes of local memory");
    return variables[value] = address;
  }
  if (auto variable = value.getDefiningOp<VarOp>())
    return module.getAddress(variable, use);
  module.fail(use, "an operand is neither a register nor a variable");
  return {{ZeroRow}};
}

Instruction &FunctionLoader::append(Behavior behavior) {
  Instruction &instruction = program.code.emplace_back();
  static_cast<Behavior &>(instruction) = std::move(behavior);
  instruction.source = program.sources.size() - 1;
  return instruction;
}

void FunctionLoader::addSource(Operation *at) {
  Source &source = program.sources.emplace_back();
  source.location = at->getLoc().getAsOpaquePointer();
  if (auto place = at->getLoc()->findInstanceOf<FileLineColLoc>())
    source.line = place.getLine();
}

static std::string declare(VariableType type, StringRef name) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (type.getLanes() > 1)
    os << ".v" << type.getLanes() << " ";
  os << "." << ISA::getName(type.getDataType()) << " " << name;
  for (uint64_t extent : type.getShape())
    os << "[" << extent << "]";
  return text;
}

void FunctionLoader::loadParameters() {
  Signature signature = Signature::of(op).value_or(Signature());
  Word used = 0;
  for (auto [parameter, value] :
       llvm::zip(signature.parameters, op.getArguments())) {
    auto type = dyn_cast<VariableType>(parameter.type);
    if (signature.isKernel) {
      Operand address{{ZeroRow}};
      address.space = StateSpace::Param;
      address.offset =
          reserve(used, type.getSize(), type.getEffectiveAlignment(),
                  kernelParameterStart);
      variables[value] = address;
      program.parameters.push_back(
          {declare(type, parameter.name), type.getDataType(), !type.isArray(),
           address.offset - kernelParameterStart, type.getSize()});
      if (ISA::getKind(type.getDataType()) == ISA::TypeKind::Handle)
        module.fail(op.getLoc(), "the interpreter has no textures or surfaces");
      continue;
    }
    if (type && type.isUnsized() && !parameter.isResult) {
      Operand address{{module.addRows()}};
      address.space = StateSpace::Param;
      variables[value] = address;
      function.unsized = {
          address.rows.front(),
          std::min(type.getEffectiveAlignment(), maxStackBytes)};
      continue;
    }
    (parameter.isResult ? function.results : function.parameters)
        .push_back(
            type ? Place{getAddress(value, op.getLoc()), 0, type.getSize()}
                 : getRegisterPlace(getRegister(value),
                                    cast<RegisterType>(parameter.type)));
  }
  if (used > windowSize - kernelParameterStart)
    module.fail(op.getLoc(), "the kernel's parameters are too large");
}

/// Lines up the operands as an Arithmetic takes them.
static SmallVector<RowIndex, 4> getArithmeticRows(const ISA::Variant &variant,
                                                  ArrayRef<Operand> operands,
                                                  unsigned numResults) {
  SmallVector<RowIndex, 4> rows;
  for (const Operand &operand : operands)
    llvm::append_range(rows, operand.rows);
  if (variant.hasEffect(ISA::Effects::WritesCarry))
    rows.insert(rows.begin() + numResults - 1, CarryRow);
  if (variant.hasEffect(ISA::Effects::ReadsCarry))
    rows.push_back(CarryRow);
  return rows;
}

void FunctionLoader::loadInstruction(InstructionOpInterface instruction) {
  Location location = instruction.getLoc();
  FailureOr<ISA::Binding> binding = instruction.bind();
  if (failed(binding))
    return module.fail(location, "this instruction is not valid");
  const ISA::Variant &variant = *binding->variant;
  Opcode opcode = instruction.getOpcode();
  SyntaxAttr syntax = instruction.getSyntaxAttr();

  ModifierReader modifiers(variant);
  Behavior behavior = decodeBehavior(opcode, modifiers, syntax.getTerms());
  std::string refusal = ("the interpreter does not run '" +
                         ISA::Instruction::get(opcode).mnemonic + "'")
                            .str();
  if (behavior.kind == Behavior::Kind::Unsupported)
    return module.fail(location, refusal);
  if (ISA::Modifier modifier = modifiers.getUnsupported();
      modifier != ISA::Modifier::None)
    return module.fail(location,
                       refusal + " with '." + ISA::getName(modifier) + "'");

  if (behavior.arithmetic && opcode != Opcode::Mov && variant.has("f32") &&
      module.hasOldFloats())
    return module.fail(location,
                       refusal + " with '.f32' for targets before sm_20");

  OperandLoader loader(*this, instruction, *binding);
  loader.describe(program.sources.back());
  RowIndex guard = syntax.isGuarded() ? loader.loadGuard() : RowIndex(ZeroRow);
  std::vector<Operand> operands;
  if (opcode == Opcode::Call)
    program.calls.push_back(loader.loadCall());
  else
    operands = loader.loadOperands();
  if (module.hasFailed())
    return;

  Pc pc = program.code.size();
  Instruction &decoded = append(std::move(behavior));
  decoded.isWritten = true;
  decoded.guard = guard;
  decoded.guardValue = syntax.getGuard() == Guard::IfTrue;
  if (const semantics::Arithmetic &arithmetic = decoded.arithmetic) {
    decoded.rows =
        getArithmeticRows(variant, operands, arithmetic.getNumResults());
    if (decoded.rows.size() !=
        arithmetic.getNumResults() + arithmetic.getNumSources())
      module.fail(location, refusal + " with these operands");
    return;
  }
  decoded.operands = std::move(operands);
  if (opcode == Opcode::Call)
    decoded.target = program.calls.size() - 1;
  else if (decoded.kind == Behavior::Kind::Collective)
    decoded.target = decoded.members == Behavior::Members::AlignedWarp
                         ? ~pc
                         : module.getMeeting(variant);
  else if (opcode == Opcode::Bra || opcode == Opcode::BrxIdx)
    jumps.emplace_back(
        pc, SmallVector<Block *, 1>(getTakenSuccessors(instruction)));
}

void FunctionLoader::appendJump(Block *target) {
  jumps.push_back({Pc(program.code.size()), {target}});
  append({Behavior::Kind::Jump, {}, {}, nullptr});
}

/// Whether the op only declares, names or annotates something.
static bool isInert(Operation *op) {
  return llvm::isa<RegOp, VarOp, DeclaredHereOp, ScopeBeginOp, ScopeEndOp,
                   TargetOp, SymbolOp, AddressOp, SregOp, LabelOp,
                   BranchTargetsOp, CallTargetsOp, CallPrototypeOp, PragmaOp,
                   LocOp, LocIntermediateOp, ForwardFuncOp>(op);
}

void FunctionLoader::loadBlock(Block &block, Block *next) {
  starts[&block] = program.code.size();
  for (Operation &statement : block) {
    if (isInert(&statement))
      continue;
    addSource(&statement);
    Block *successor = nullptr;
    if (auto instruction = dyn_cast<InstructionOpInterface>(statement)) {
      loadInstruction(instruction);
      if (&statement == &block.back())
        successor = getUntakenSuccessor(&statement);
    } else if (auto fallthrough = dyn_cast<FallthroughOp>(statement)) {
      successor = fallthrough.getNext();
    } else if (llvm::isa<EndOp>(statement)) {
      append(makeReturn());
    } else {
      auto unknown = dyn_cast<UnknownOp>(statement);
      module.fail(statement.getLoc(),
                  "the interpreter does not run '" +
                      (unknown ? unknown.getModifiers().getChain()
                               : statement.getName().getStringRef()) +
                      "'");
    }
    if (module.hasFailed())
      return;
    if (successor && successor != next)
      appendJump(successor);
  }
}

void FunctionLoader::resolveJumps() {
  for (const auto &[pc, blocks] : jumps) {
    Instruction &jump = program.code[pc];
    // Lanes that go round a loop first wait at its end for the others in it.
    for (Block *block : blocks) {
      Pc start = starts.lookup(block);
      jump.targets.push_back(start <= pc ? loopEnds.lookup_or(block, start)
                                         : start);
    }
    if (jump.kind == Behavior::Kind::Jump)
      jump.target = jump.targets.front();
  }
}

Function FunctionLoader::load() {
  function.name = op.getName().str();
  function.entry = program.code.size();
  function.firstRow = module.addRows();
  addSource(op);
  loadParameters();

  SmallVector<Block *> blocks(llvm::make_pointer_range(op.getFunctionBody()));
  std::vector<FlowNode> nodes(blocks.size());
  DenseMap<Block *, FlowNode *> nodeOf;
  for (auto [block, node] : llvm::zip(blocks, nodes))
    nodeOf[block] = &node;
  for (auto [block, node] : llvm::zip(blocks, nodes))
    for (Block *successor : block->getSuccessors())
      node.successors.push_back(nodeOf[successor]);

  std::vector<OrderedBlock> order = orderBlocks(nodes.front());
  auto getBlock = [&](size_t i) {
    return blocks[order[i].node - nodes.data()];
  };
  for (size_t i = 0; i < order.size() && !module.hasFailed(); ++i) {
    if (!order[i].isLoopEnd) {
      loadBlock(*getBlock(i), i + 1 < order.size() ? getBlock(i + 1) : nullptr);
      continue;
    }
    loopEnds[getBlock(i)] = program.code.size();
    append({Behavior::Kind::Jump, {}, {}, nullptr}).target =
        starts[getBlock(i)];
  }
  resolveJumps();
  function.endRow = program.numRows;
  return std::move(function);
}

} // namespace mlir::ptx::interpreter
