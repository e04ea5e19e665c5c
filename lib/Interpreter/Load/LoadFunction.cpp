//===- LoadFunction.cpp - Decodes the body of a function ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/BlockOrder.h"
#include "Load/Loader.h"
#include "ptx/Dialect/PTX/IR/Variables.h"

namespace mlir::ptx::interpreter {

SmallVector<Register, 2> FunctionLoader::getRegisters(Value value) {
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return SmallVector<Register, 2>(
        kernel.getRegisters(symbol.getSymbolAttr().getAttr()));
  auto [entry, isNew] = registers.try_emplace(value);
  if (isNew) {
    entry->second = kernel.addRegisters(cast<RegisterType>(value.getType()));
    llvm::append_range(function.registers, entry->second);
  }
  return entry->second;
}

Register FunctionLoader::addRegister(RowKind kind) {
  return function.registers.emplace_back(kernel.addRegister(kind));
}

Operand FunctionLoader::getAddress(Value value, Location use) {
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return kernel.getAddress(
        kernel.layout.lookup(symbol.getSymbolAttr().getAttr()), use);
  if (auto known = variables.find(value); known != variables.end())
    return known->second;

  auto type = dyn_cast<VariableType>(value.getType());
  if (type && (type.getSpace() == StateSpace::Local ||
               type.getSpace() == StateSpace::Param)) {
    if (type.isUnsized())
      kernel.fail(use, "the interpreter needs the size of this variable");
    Operand address{{function.registers.front()}};
    address.space = type.getSpace();
    Word alignment = std::min(type.getEffectiveAlignment(), maxStackBytes);
    address.offset = reserve(function.frameSize, type.getSize(), alignment, 0);
    function.frameAlignment = std::max(function.frameAlignment, alignment);
    if (function.frameSize > maxStackBytes)
      kernel.fail(use, "the function's variables need more than the " +
                           Twine(maxStackBytes) + " bytes of local memory");
    if (auto variable = value.getDefiningOp<VarOp>();
        variable && address.space == StateSpace::Local) {
      address.variable = program.variables.size();
      program.variables.push_back({Storage::of(variable)->name.str(),
                                   address.space, address.offset,
                                   type.getSize(), index});
    }
    return variables[value] = address;
  }
  if (auto variable = value.getDefiningOp<VarOp>())
    return kernel.getAddress(variable, use);
  kernel.fail(use, "an operand is neither a register nor a variable");
  return {{Register::getZero()}};
}

Instruction &FunctionLoader::append(Behavior behavior) {
  Instruction &instruction = program.code.emplace_back();
  instruction.kind = behavior.kind;
  instruction.members = behavior.members;
  instruction.action = std::move(behavior.action);
  instruction.source = program.sources.size() - 1;
  return instruction;
}

/// A `.loc` holds for the statements after it in the text, whatever their
/// block.
void FunctionLoader::findPositions() {
  // `inlined_at` names a place, whose own caller is that of its latest `.loc`.
  DenseMap<ArrayRef<int64_t>, uint32_t> latest;
  auto add = [&](ArrayRef<int64_t> place, uint32_t inlinedAt) {
    program.positions.push_back(
        {kernel.getFile(kernel.layout.files.lookup(place[0])),
         uint32_t(place[1]), uint32_t(place[2]), inlinedAt});
    return latest[place] = program.positions.size() - 1;
  };
  uint32_t current = 0;
  for (Operation &statement : op.getFunctionBody().getOps()) {
    auto loc = dyn_cast<LocOp>(statement);
    if (!loc) {
      if (current != 0)
        positions[&statement] = current;
      continue;
    }
    uint32_t caller = 0;
    if (std::optional<ArrayRef<int64_t>> place = loc.getInlinedAt())
      caller = latest.contains(*place) ? latest[*place] : add(*place, 0);
    // Line 0 marks code that belongs to no line of its own.
    if (loc.getPosition()[1] != 0 || current == 0)
      current = add(loc.getPosition(), caller);
  }
}

/// Adds the places of an op that MLIR has inlined, and gives the innermost.
static uint32_t addCallSites(KernelLoader &kernel, Program &program,
                             Location loc, uint32_t inlinedAt) {
  if (auto site = loc->findInstanceOf<CallSiteLoc>())
    return addCallSites(
        kernel, program, site.getCallee(),
        addCallSites(kernel, program, site.getCaller(), inlinedAt));
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return inlinedAt;
  program.positions.push_back({kernel.getFile(place.getFilename()),
                               place.getLine(), place.getColumn(), inlinedAt});
  return program.positions.size() - 1;
}

void FunctionLoader::addSource(Operation *at) {
  Source &source = program.sources.emplace_back();
  source.location = at->getLoc().getAsOpaquePointer();
  source.position = positions.lookup(at);
  if (source.position == 0 && isa<CallSiteLoc>(at->getLoc()))
    source.position = addCallSites(kernel, program, at->getLoc(), 0);
  source.function = index;
  if (auto place = at->getLoc()->findInstanceOf<FileLineColLoc>())
    source.place = {kernel.getFile(place.getFilename()), place.getLine(),
                    place.getColumn()};
}

void FunctionLoader::loadParameters() {
  Signature signature = Signature::of(op).value_or(Signature());
  for (auto [number, parameter, value] :
       llvm::enumerate(signature.parameters, op.getArguments())) {
    auto type = dyn_cast<VariableType>(parameter.type);
    if (signature.isKernel) {
      Operand address{{Register::getZero()}};
      address.space = StateSpace::Param;
      address.offset =
          kernelParameterStart + program.info.parameters[number].offset;
      variables[value] = address;
      if (ISA::getKind(type.getDataType()) == ISA::TypeKind::Handle)
        kernel.fail(op.getLoc(),
                    "the device takes textures and surfaces only as objects");
      continue;
    }
    if (type && type.isUnsized() && !parameter.isResult) {
      Operand address{{addRegister(RowKind::Narrow)}};
      address.space = StateSpace::Param;
      variables[value] = address;
      function.unsized = {
          address.registers.front(),
          std::min(type.getEffectiveAlignment(), maxStackBytes)};
      continue;
    }
    (parameter.isResult ? function.results : function.parameters)
        .push_back(
            type ? Place{getAddress(value, op.getLoc()), 0, type.getSize()}
                 : makePlace(getRegisters(value),
                             cast<RegisterType>(parameter.type).getDataType()));
  }
}

static bool mayShowOrder(Opcode opcode, ArrayRef<Operand> operands) {
  // Its result depends on which clusters have started, whatever its operands.
  if (opcode == Opcode::ClusterlaunchcontrolTryCancel)
    return true;
  auto addresses = llvm::make_filter_range(
      operands, [](const Operand &operand) { return operand.isAddress; });
  return addresses.empty() || llvm::any_of(addresses, mayBeGlobal);
}

void FunctionLoader::loadInstruction(InstructionOpInterface instruction) {
  Location location = instruction.getLoc();
  FailureOr<ISA::Binding> binding = instruction.bind();
  if (failed(binding))
    return kernel.fail(location, "this instruction is not valid");
  const ISA::Variant &variant = *binding->variant;
  Opcode opcode = instruction.getOpcode();
  SyntaxAttr syntax = instruction.getSyntaxAttr();
  auto refuse = [&](const Twine &detail) {
    kernel.fail(location, "the interpreter does not run '" +
                              ISA::Instruction::get(opcode).mnemonic + "'" +
                              detail);
  };

  ModifierReader modifiers(variant);
  auto arithmetic =
      semantics::Arithmetic::decode(opcode, modifiers, syntax.getTerms());
  Behavior behavior = arithmetic ? makeArithmetic(arithmetic)
                                 : decodeBehavior(opcode, modifiers);
  if (behavior.kind == Behavior::Kind::Unsupported)
    return refuse("");
  if (ISA::Modifier modifier = modifiers.getUnsupported();
      modifier != ISA::Modifier::None)
    return refuse(" with '." + ISA::getName(modifier) + "'");
  if (arithmetic && opcode != Opcode::Mov && variant.has(ISA::Modifier::F32) &&
      kernel.hasOldFloats())
    return refuse(" with '.f32' for targets before sm_20");

  OperandLoader loader(*this, instruction, *binding);
  Source &source = program.sources.back();
  source.opcode = opcode;
  source.variant = &variant;
  loader.describe(source);
  std::optional<Register> guard;
  if (syntax.isGuarded())
    guard = loader.loadGuard();
  std::vector<Operand> operands;
  if (opcode == Opcode::Call)
    program.calls.push_back(loader.loadCall());
  else
    operands = loader.loadOperands();
  if (kernel.hasFailed())
    return;
  program.showsOrder |= behavior.showsOrder && mayShowOrder(opcode, operands);

  Pc pc = program.code.size();
  Instruction &decoded = append(std::move(behavior));
  decoded.isWritten = true;
  decoded.operands = std::move(operands);
  if (guard) {
    decoded.guard = *guard;
    decoded.guardInversion = syntax.getGuard() == Guard::IfTrue ? 0 : allLanes;
  }
  if (decoded.kind == Behavior::Kind::Compute) {
    if (failed(bindComputation(decoded, opcode, variant, arithmetic)))
      refuse(" with these operands");
  } else if (opcode == Opcode::Call) {
    decoded.target = program.calls.size() - 1;
  } else if (decoded.kind == Behavior::Kind::Collective) {
    decoded.target = decoded.members == Behavior::Members::AlignedWarp
                         ? ~pc
                         : kernel.getMeeting(variant);
  } else if (opcode == Opcode::Bra || opcode == Opcode::BrxIdx) {
    jumps.emplace_back(
        pc, SmallVector<Block *, 1>(getTakenSuccessors(instruction)));
  }
}

void FunctionLoader::appendJump(Block *target) {
  jumps.push_back({Pc(program.code.size()), {target}});
  append({Behavior::Kind::Jump});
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
      kernel.fail(statement.getLoc(),
                  "the interpreter does not run '" +
                      (unknown ? unknown.getModifiers().getChain()
                               : statement.getName().getStringRef()) +
                      "'");
    }
    if (kernel.hasFailed())
      return;
    if (successor && successor != next)
      appendJump(successor);
  }
}

void FunctionLoader::resolveJumps() {
  for (const auto &[pc, blocks] : jumps) {
    Instruction &jump = program.code[pc];
    // A backward jump goes to the loop's end, where lanes wait for each other.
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
  addRegister(RowKind::Narrow);
  findPositions();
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
  for (size_t i = 0; i < order.size() && !kernel.hasFailed(); ++i) {
    if (!order[i].isLoopEnd) {
      loadBlock(*getBlock(i), i + 1 < order.size() ? getBlock(i + 1) : nullptr);
      continue;
    }
    loopEnds[getBlock(i)] = program.code.size();
    append({Behavior::Kind::Jump}).target = starts[getBlock(i)];
  }
  if (kernel.hasFailed())
    function.entry.reset();
  else
    resolveJumps();
  return std::move(function);
}

} // namespace mlir::ptx::interpreter
