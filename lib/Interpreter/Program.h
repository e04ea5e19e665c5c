//===- Program.h - A kernel, decoded for running --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each register, literal and special register has rows in the register file
// that every warp has, so an operand is just a number. Nothing here needs MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_PROGRAM_H
#define PTX_LIB_INTERPRETER_PROGRAM_H

#include "Memory/Access.h"
#include "ptx/Interpreter/Device.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::ptx::interpreter {

struct Instruction;

/// An index into Program::code.
using Pc = uint32_t;

struct Operand {
  /// False for an optional source that is left out.
  bool isPresent() const { return !registers.empty(); }

  /// One for each element. A result that is `_` or left out is the sink.
  SmallVector<Register, 2> registers;

  /// An address is `(registers[0] & baseMask) + offset` in `space`. For any
  /// register, the mask is that of its width.
  Word baseMask = ~Word(0);
  Word offset = 0;
  StateSpace space = StateSpace::Generic;
  bool isAddress = false, isWritten = false;
  /// An index into Program::variables, if the address names one of those.
  std::optional<uint32_t> variable = std::nullopt;
};

using Action = std::function<void(Warp &, const Instruction &, LaneMask)>;

/// What an instruction does, as far as its modifiers say.
struct Behavior {
  enum class Kind : uint8_t {
    Unsupported,
    /// Computes results from sources alone, by a row kernel or else `action`.
    Compute,
    /// Runs `action`, after which the lanes go on.
    Effect,
    /// Goes to the instruction's target.
    Jump,
    /// Runs `action`, which says where each lane goes.
    Control,
    /// Runs `action`, which makes each lane wait at a Rendezvous or leave it.
    Wait,
    /// Runs `action` once all the members have come.
    Collective
  };
  enum class Members : uint8_t {
    /// Those that are here already.
    Active,
    /// Those in the last operand, at any instruction with the same modifiers.
    Masked,
    /// The whole warp, at any instruction with the same modifiers.
    Warp,
    /// The whole warp, at this very instruction.
    AlignedWarp
  };

  Kind kind = Kind::Unsupported;
  Members members = Members::Active;
  /// Whether its results can depend on the order in which blocks run. For an
  /// instruction with addresses, that holds only if one of them may be global.
  bool showsOrder = false;
  Action action = nullptr;
};

/// What the scheduler reads for every instruction comes first.
struct Instruction {
  /// If it is set, it runs instead of `action`, on the registers at `offsets`.
  semantics::RowKernel kernel = nullptr;
  std::array<uint32_t, semantics::maxRowKernelOperands> offsets{};
  /// The instruction runs in the lanes of `guard ^ guardInversion`.
  Register guard = Register::getZero(RowKind::Predicate);
  LaneMask guardInversion = allLanes;
  /// For a jump, where to; for a call, the index of its site; for a collective,
  /// a number that it shares with those that it can meet.
  uint32_t target = 0;
  Behavior::Kind kind = Behavior::Kind::Unsupported;
  Behavior::Members members = Behavior::Members::Active;
  /// False for what the loader adds, such as the `!` of an operand.
  bool isWritten = false;
  /// An index into Program::sources.
  uint32_t source = 0;

  Action action;
  /// The operands of the form, with each part of `d|p` or `[a, b]` as one. A
  /// computation has just two: all its results, and all its sources.
  std::vector<Operand> operands;
  /// The table of `brx.idx`.
  std::vector<Pc> targets;
};

/// A place in a file that `.loc` or a location of MLIR names.
struct Position {
  /// An index into Program::files.
  uint32_t file = 0;
  uint32_t line = 0, column = 0;
  /// An index into Program::positions, or 0.
  uint32_t inlinedAt = 0;
};

/// What faults and observers know about an instruction of the module.
struct Source {
  struct NamedRegister {
    std::string name;
    Register reg;
    ISA::DataType type;
    bool isWritten;
  };

  /// An mlir::Location, and the place in it.
  const void *location = nullptr;
  Position place;
  /// What `.loc` says: an index into Program::positions, or 0.
  uint32_t position = 0;
  /// An index into Program::functions.
  uint32_t function = 0;
  /// The variant is null for a statement that is no instruction.
  ISA::Opcode opcode{};
  const ISA::Variant *variant = nullptr;
  std::string text;
  std::vector<NamedRegister> registers;
};

/// Where an argument, parameter or result of a call is.
struct Place {
  /// An address if `wordSize` is 0, and otherwise the registers.
  Operand operand;
  unsigned wordSize = 0;
  Word size = 0;
};

struct CallSite {
  /// Holds the address of the function.
  Operand callee;
  std::vector<Place> results, arguments;
};

/// A function that the driver provides.
struct SystemCall {
  static const SystemCall *lookup(StringRef name);

  StringLiteral name;
  unsigned numResults, numParameters;
  Word (*run)(Warp &warp, unsigned lane, ArrayRef<Word> arguments);
};

/// A last parameter without a size. Each call puts its argument on the stack.
struct UnsizedParameter {
  Register address;
  Word alignment;
};

struct Function {
  std::string name;
  /// Empty unless the function has a body and can be called.
  std::optional<Pc> entry;
  const SystemCall *systemCall = nullptr;
  /// Why it cannot run, if only an indirect call might have reached it.
  std::string refusal;
  std::vector<Place> results, parameters;
  std::optional<UnsizedParameter> unsized;
  /// What a recursive call saves. The first holds the frame's address.
  std::vector<Register> registers;
  Word frameSize = 0, frameAlignment = 16;
};

/// A shared or local variable that the kernel can reach.
struct Variable {
  std::string name;
  StateSpace space;
  /// Without the rank of a block. For a variable of a frame, the offset from
  /// the address in the function's first register.
  Word address = 0;
  Word size = 0;
  /// An index into Program::functions, if it lies in that function's frame.
  std::optional<unsigned> function = std::nullopt;
  /// It names the dynamic shared memory, whose size the launch gives.
  bool isDynamic = false;
};

struct SpecialReader {
  explicit operator bool() const { return bool(read); }

  std::function<Word(Warp &, unsigned lane)> read;
  /// All lanes of a warp read the same.
  bool isUniform = true;
  bool showsOrder = false;
};
/// Null if the device does not have the register.
SpecialReader getSpecialReader(const ISA::SpecialRegister &special,
                               unsigned component);

/// Whether the register says where reserved shared memory is.
bool needsReservedShared(const ISA::SpecialRegister &special);

struct Program {
  explicit Program(unsigned addressSize)
      : addressSize(addressSize), addressMap(addressSize) {}

  /// The instruction with this index into `sources`, for a report.
  StackFrame describe(uint32_t source) const;
  SourceLine getLine(const Position &position) const {
    return {files[position.file], position.line, position.column};
  }

  KernelInfo info;
  unsigned addressSize;
  AddressMap addressMap;
  /// The results may depend on the order in which blocks run.
  bool showsOrder = false;

  std::vector<Instruction> code;
  /// The first is the kernel.
  std::vector<Function> functions;
  /// From a function's address to its index.
  llvm::DenseMap<Word, unsigned> functionIndices;
  std::vector<CallSite> calls;
  std::vector<Variable> variables;

  /// The first is the kernel's own.
  std::vector<Source> sources;
  /// The first of each stands for "not known".
  std::vector<Position> positions = {{}};
  std::vector<std::string> files = {""};

  /// The registers as a warp starts, with the literals in them.
  RegisterFile initialRegisters;
  /// Registers that each block sets as it starts.
  std::vector<std::pair<Register, SpecialReader>> specialRegisters;

  /// Where the module's constant memory is among the global allocations.
  Word constantBank = 0;
  /// Dynamic shared memory comes after this much, which includes padding.
  Word staticSharedBytes = 0;
  /// The address of the reserved part of that; 0 if the kernel asks for none.
  Word reservedShared = 0;
  /// Local variables at module scope, which lie below the kernel's frame.
  Word staticLocalBytes = 0;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_PROGRAM_H
