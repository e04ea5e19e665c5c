//===- Program.h - A kernel, decoded for running --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each register, literal and special register is a row of the register file
// that every warp has, so an operand is just a number. Nothing here needs MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_PROGRAM_H
#define PTX_LIB_INTERPRETER_PROGRAM_H

#include "AddressMap.h"
#include "ptx/Interpreter/Launch.h"
#include "ptx/Semantics/Arithmetic.h"

#include <vector>

namespace mlir::ptx::interpreter {

using semantics::forEachLane;
using semantics::LaneMask;
using semantics::lowBits;
using semantics::Row;
using semantics::RowIndex;

struct Instruction;
class Warp;

/// An index into Program::code.
using Pc = uint32_t;

constexpr LaneMask allLanes = ~LaneMask(0);

/// Rows that every program has. Writes to `_` go to the sink.
enum FixedRow : uint8_t { ZeroRow, SinkRow, CarryRow, NumFixedRows };

struct Operand {
  /// One for each word; none for an optional source that is left out.
  SmallVector<RowIndex, 2> rows;

  /// An address is `(rows[0] & baseMask) + offset` in `space`. For any
  /// register, the mask is that of its width.
  Word baseMask = ~Word(0);
  Word offset = 0;
  StateSpace space = StateSpace::Generic;
};

using Action = std::function<void(Warp &, const Instruction &, LaneMask)>;

/// What an instruction does, as far as its modifiers say.
struct Behavior {
  enum class Kind : uint8_t {
    Unsupported,
    /// Runs `arithmetic`.
    Compute,
    /// Runs `action`, after which the lanes go on.
    Effect,
    /// Goes to the instruction's target.
    Jump,
    /// Runs `action`, which says where each lane goes.
    Control,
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
  semantics::Arithmetic arithmetic;
  Action action;
};

struct Instruction : Behavior {
  /// It runs in the lanes where the guard's low bit is `guardValue`.
  RowIndex guard = ZeroRow;
  bool guardValue = false;
  /// False for what the loader adds, such as the `!` of an operand.
  bool isWritten = false;
  /// For a jump, where to; for a call, the index of its site; for a collective,
  /// a number that it shares with those that it can meet.
  uint32_t target = 0;
  /// An index into Program::sources.
  uint32_t source = 0;
  /// The results and sources of `arithmetic`.
  SmallVector<RowIndex, 4> rows;
  /// For an action, the operands of the form, with `d|p` as two.
  std::vector<Operand> operands;
  /// The table of `brx.idx`.
  std::vector<Pc> targets;
};

/// What faults and traces say about an instruction.
struct Source {
  struct Register {
    std::string name;
    RowIndex row;
    ISA::DataType type;
    bool isWritten;
  };

  /// An mlir::Location.
  const void *location = nullptr;
  unsigned line = 0;
  std::string text;
  std::vector<Register> registers;
};

/// Where an argument, parameter or result of a call is.
struct Place {
  /// An address if `wordSize` is 0, and otherwise the rows.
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
  /// Holds the argument's address.
  RowIndex row;
  Word alignment;
};

struct Function {
  std::string name;
  /// Empty unless the function has a body and can be called.
  std::optional<Pc> entry;
  const SystemCall *systemCall = nullptr;
  std::vector<Place> results, parameters;
  std::optional<UnsizedParameter> unsized;
  /// Its rows, which a recursive call saves. The first is the frame's address.
  RowIndex firstRow = 0, endRow = 0;
  Word frameSize = 0, frameAlignment = 16;
};

struct GlobalVariable {
  Word address, size;
  /// The rest is zero.
  std::vector<uint8_t> initialBytes;
};

struct KernelParameter {
  std::string declaration;
  ISA::DataType type;
  bool isScalar;
  Word offset, size;
};

using SpecialReader = std::function<Word(const Warp &, unsigned lane)>;
/// Null if the interpreter does not have the register.
SpecialReader getSpecialReader(const ISA::SpecialRegister &special,
                               unsigned component);

/// Whether the register says where reserved shared memory is.
bool needsReservedShared(const ISA::SpecialRegister &special);

struct Program {
  std::string getSignature() const;

  unsigned addressSize = 64;
  std::vector<Instruction> code;
  /// The first is the kernel's own.
  std::vector<Source> sources;
  /// The first is the kernel.
  std::vector<Function> functions;
  std::vector<CallSite> calls;

  RowIndex numRows = NumFixedRows;
  /// Rows that start as something other than zero.
  std::vector<std::pair<RowIndex, Word>> constantRows;
  std::vector<std::pair<RowIndex, SpecialReader>> specialRows;

  std::vector<GlobalVariable> globals;
  std::vector<uint8_t> constantMemory;
  /// Dynamic shared memory comes after this much.
  Word staticSharedBytes = 0;
  /// The address of the reserved part of that; 0 if the kernel asks for none.
  Word reservedShared = 0;
  /// Local variables at module scope, which lie below the kernel's frame.
  Word staticLocalBytes = 0;

  std::vector<KernelParameter> parameters;
  std::optional<Dim3> requiredBlock;
  uint64_t maxThreads = 1024;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_PROGRAM_H
