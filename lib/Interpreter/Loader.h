//===- Loader.h - Decodes a ptx.module into a Program ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_LOADER_H
#define PTX_LIB_INTERPRETER_LOADER_H

#include "Behaviors.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include <map>

namespace mlir::ptx::interpreter {

/// Lays out the variables and functions that a kernel reaches, as it finds
/// them.
///
/// After the first error, it and the loaders below go on with placeholders, and
/// the program is thrown away.
class ModuleLoader {
public:
  explicit ModuleLoader(ptx::ModuleOp module);

  std::optional<Program> load(KernelOp kernel);

  void fail(Location location, const Twine &message);
  bool hasFailed() const { return failed; }
  /// Whether the target is older than sm_20, and so always flushes singles.
  bool hasOldFloats();

  RowIndex addRows(unsigned count = 1);
  RowIndex addRegister(RegisterType type);
  RowIndex getConstant(Word value);
  /// The row of a register that does not change while a block runs.
  RowIndex getSpecialRow(const ISA::SpecialRegister &special,
                         unsigned component, const SpecialReader &reader);
  /// The first row of a register at module scope.
  RowIndex getRegister(StringAttr name) { return registers.lookup(name); }

  /// The function or variable with this name, past any alias.
  Operation *lookup(StringAttr name);
  /// The address of a function, or of a variable that is in no frame.
  Operand getAddress(Operation *op, Location use);
  /// Says that the function runs, and so must be decoded.
  void noteCall(Operation *function, Location use);
  void noteIndirectCall() { hasIndirectCall = true; }
  /// The number that collectives share if they can meet.
  uint32_t getMeeting(const ISA::Variant &variant);

  Program program;

private:
  unsigned getFunctionIndex(Operation *op);
  void loadFunctions();
  void readLaunchBounds(KernelOp kernel);

  Operand allocate(Operation *op, const Storage &storage, Location use);
  void initialize(Operation *op, VariableType type, Attribute value,

                  std::vector<uint8_t> &bytes);
  Word getInitialBits(Operation *op, ISA::DataType type, Attribute value);
  void initializeVariables();

  ptx::ModuleOp module;
  SymbolTable symbols;
  DenseMap<StringAttr, StringAttr> aliases;
  DenseMap<StringAttr, RowIndex> registers;
  std::map<Word, RowIndex> constants;
  DenseMap<std::pair<unsigned, unsigned>, RowIndex> specialRows;
  std::map<std::pair<const ISA::Form *, std::vector<ISA::Modifier>>, uint32_t>
      meetings;

  DenseMap<Operation *, Operand> variables;
  std::vector<Operation *> uninitialized;
  /// Holds the address of dynamic shared memory, which is known last.
  RowIndex dynamicSharedRow;
  Word dynamicSharedAlignment = 16;

  /// In the order of Program::functions.
  std::vector<Operation *> functions;
  DenseMap<Operation *, unsigned> functionIndices;
  llvm::SetVector<Operation *> calledFunctions;
  bool hasIndirectCall = false;
  bool failed = false;
};

/// Takes `size` bytes from a segment of which `used` are taken, and gives their
/// offset. The sum saturates, for the caller to check.
Word reserve(Word &used, Word size, Word alignment, Word start = segmentStart);

/// Decodes one function's body.
class FunctionLoader {
public:
  FunctionLoader(ModuleLoader &module, FunctionOpInterface op)
      : module(module), program(module.program), op(op) {}

  Function load();

  /// The first row of a register.
  RowIndex getRegister(Value value);
  /// The address of a variable or function.
  Operand getAddress(Value value, Location use);
  /// Adds an instruction, and gives the reference that is valid until the next.
  Instruction &append(Behavior behavior);

  ModuleLoader &module;
  Program &program;

private:
  void loadParameters();
  void loadBlock(Block &block, Block *next);
  void loadInstruction(InstructionOpInterface instruction);
  void addSource(Operation *at);
  void appendJump(Block *target);
  void resolveJumps();

  FunctionOpInterface op;
  Function function;
  DenseMap<Value, RowIndex> registers;
  DenseMap<Value, Operand> variables;

  DenseMap<Block *, Pc> starts, loopEnds;
  std::vector<std::pair<Pc, SmallVector<Block *, 1>>> jumps;
};

/// Turns the operands of one instruction into rows. What needs computing first,
/// such as `!p`, becomes an instruction of its own.
class OperandLoader {
public:
  OperandLoader(FunctionLoader &function, InstructionOpInterface op,
                const ISA::Binding &binding)
      : function(function), module(function.module), op(op), binding(binding),
        terms(op.getSyntaxAttr().getTerms()) {}

  /// The operands of the form, with `d|p` as two.
  std::vector<Operand> loadOperands();
  CallSite loadCall();
  RowIndex loadGuard();
  /// Gives the source its text and registers.
  void describe(Source &source);

private:
  Value getInput(unsigned at) { return op->getOperand(terms[at].index); }
  Operand loadOperand(const ISA::Operand &operand);
  void loadValue(unsigned at, ISA::DataType type,
                 SmallVectorImpl<RowIndex> &rows);
  void loadNamed(Value value, ISA::Modifier selector,
                 SmallVectorImpl<RowIndex> &rows);
  void loadSpecial(const ISA::SpecialRegister &special, ISA::Modifier selector,
                   SmallVectorImpl<RowIndex> &rows);
  Operand loadAddress(unsigned at);
  Operand loadBase(Value base);
  std::vector<Place> loadPlaces(unsigned list, ArrayRef<Parameter> parameters);
  RowIndex materialize(const Operand &address);
  RowIndex compute(Behavior behavior, ArrayRef<RowIndex> sources);

  FunctionLoader &function;
  ModuleLoader &module;
  InstructionOpInterface op;
  const ISA::Binding &binding;
  ArrayRef<ISA::Term> terms;
};

/// Where a register of this type is, as an argument or a parameter.
Place getRegisterPlace(RowIndex first, RegisterType type);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_LOADER_H
