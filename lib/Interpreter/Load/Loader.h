//===- Loader.h - Decodes a kernel into a Program -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_LOAD_LOADER_H
#define PTX_LIB_INTERPRETER_LOAD_LOADER_H

#include "Instructions/Instructions.h"
#include "Load/ModuleLayout.h"

namespace mlir::ptx::interpreter {

/// Finds the registers, variables and functions that a kernel reaches.
///
/// After the first error, it and the loaders below go on with placeholders, and
/// what they have decoded is never run.
class KernelLoader {
public:
  explicit KernelLoader(const ModuleLayout &layout);

  llvm::Expected<Program> load(KernelOp kernel);

  void fail(Location location, const Twine &message);
  bool hasFailed() const { return fault.has_value(); }
  /// Whether the target is older than sm_20, and so always flushes singles.
  bool hasOldFloats();

  Register addRegister(RowKind kind);
  /// One for each element, and two for a `.b128`.
  SmallVector<Register, 2> addRegisters(RegisterType type);
  Register getConstant(Word value, RowKind kind);
  /// For a register that does not change while a block runs.
  Register getSpecialRegister(const ISA::SpecialRegister &special,
                              unsigned component, const SpecialReader &reader);
  /// A register that holds the address, if it does not change while a block
  /// runs.
  std::optional<Register> getFixedAddress(const Operand &address, RowKind kind);
  /// Those of a register at module scope.
  ArrayRef<Register> getRegisters(StringAttr name) { return registers[name]; }

  /// The address of a function, or of a variable that is in no frame.
  Operand getAddress(Operation *op, Location use);
  /// Says that the function runs, and so must be decoded.
  void noteCall(Operation *function, Location use);
  void noteIndirectCall() { hasIndirectCall = true; }
  /// A number that is equal for the collectives that can synchronize together.
  uint32_t getMeeting(const ISA::Variant &variant);
  /// An index into Program::files.
  uint32_t getFile(StringRef name);

  const ModuleLayout &layout;
  Program program;

private:
  unsigned getFunctionIndex(Operation *op);
  void loadFunctions();
  Operand allocate(Operation *op, const Storage &storage, Location use);
  void finishRegisters();

  uint32_t numRows = Register::numFixedRows;
  DenseMap<StringAttr, SmallVector<Register, 2>> registers;
  std::map<std::pair<Word, RowKind>, Register> constants;
  DenseMap<std::pair<unsigned, unsigned>, Register> specialRegisters;
  std::map<std::pair<const ISA::Form *, std::vector<ISA::Modifier>>, uint32_t>
      meetings;
  llvm::StringMap<uint32_t> files;

  /// The shared and local variables at module scope that the kernel uses.
  DenseMap<Operation *, Operand> variables;
  /// Shared addresses are offsets from these two, since they depend on the
  /// block's rank, and on a start of dynamic memory that is known only last.
  Register sharedBase, dynamicSharedBase;
  /// By whether they are dynamic, their offset, and their kind.
  std::map<std::tuple<bool, Word, RowKind>, Register> sharedAddresses;
  Word dynamicSharedAlignment = 16;

  llvm::SetVector<Operation *> calledFunctions;
  bool hasIndirectCall = false;
  std::optional<Fault> fault;
};

/// Decodes one function's body.
class FunctionLoader {
public:
  FunctionLoader(KernelLoader &kernel, FunctionOpInterface op, unsigned index)
      : kernel(kernel), program(kernel.program), op(op), index(index) {}

  Function load();

  SmallVector<Register, 2> getRegisters(Value value);
  /// A register of the function's own, which a recursive call saves.
  Register addRegister(RowKind kind);
  /// The address of a variable or function.
  Operand getAddress(Value value, Location use);
  /// Adds an instruction, and gives the reference that is valid until the next.
  Instruction &append(Behavior behavior);

  KernelLoader &kernel;
  Program &program;

private:
  void loadParameters();
  void findPositions();
  void loadBlock(Block &block, Block *next);
  void loadInstruction(InstructionOpInterface instruction);
  void addSource(Operation *at);
  void appendJump(Block *target);
  void resolveJumps();

  FunctionOpInterface op;
  unsigned index;
  Function function;
  DenseMap<Value, SmallVector<Register, 2>> registers;
  DenseMap<Value, Operand> variables;
  /// Indices into Program::positions.
  DenseMap<Operation *, uint32_t> positions;

  DenseMap<Block *, Pc> starts, loopEnds;
  std::vector<std::pair<Pc, SmallVector<Block *, 1>>> jumps;
};

/// Turns the operands of one instruction into registers. What needs computing
/// first, such as `!p`, becomes an instruction of its own.
class OperandLoader {
public:
  OperandLoader(FunctionLoader &function, InstructionOpInterface op,
                const ISA::Binding &binding)
      : function(function), kernel(function.kernel), op(op), binding(binding),
        terms(op.getSyntaxAttr().getTerms()) {}

  /// The operands of the form, with each part of a pair or of brackets as one.
  std::vector<Operand> loadOperands();
  CallSite loadCall();
  Register loadGuard();
  /// Gives the source its text and registers.
  void describe(Source &source);

private:
  using Registers = SmallVectorImpl<Register>;

  Value getInput(unsigned at) { return op->getOperand(terms[at].index); }
  Operand loadOperand(const ISA::Operand &operand);
  void loadValue(unsigned at, DataType type, Registers &loaded);
  void loadNamed(Value value, ISA::Modifier selector, RowKind addressKind,
                 Registers &loaded);
  void loadSpecial(const ISA::SpecialRegister &special, ISA::Modifier selector,
                   Registers &loaded);
  Operand loadAddress(unsigned at);
  Operand loadBase(Value base);
  std::vector<Place> loadPlaces(unsigned list, ArrayRef<Parameter> parameters);
  Register materialize(const Operand &address, RowKind kind);
  Register compute(Behavior behavior, ArrayRef<Register> sources, RowKind kind);

  FunctionLoader &function;
  KernelLoader &kernel;
  InstructionOpInterface op;
  const ISA::Binding &binding;
  ArrayRef<ISA::Term> terms;
};

/// Registers of this type, as an argument or a parameter.
Place makePlace(ArrayRef<Register> registers, DataType type);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_LOAD_LOADER_H
