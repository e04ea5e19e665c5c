//===- Watching.h - Helpers for checks of instructions --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_WATCHING_H
#define PTX_LIB_INTERPRETER_CHECK_WATCHING_H

#include "Check/Reporter.h"
#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

/// What a check knows of each warp or block. The entries last as long as the
/// check, and the device uses the same warps again for later clusters.
template <typename Key, typename State>
class StateTable {
public:
  State &operator[](const Key &key) {
    if (LLVM_UNLIKELY(&key != lastKey)) {
      std::unique_ptr<State> &entry = states[&key];
      if (!entry)
        entry = std::make_unique<State>();
      lastKey = &key;
      lastState = entry.get();
    }
    return *lastState;
  }

private:
  llvm::DenseMap<const Key *, std::unique_ptr<State>> states;
  const Key *lastKey = nullptr;
  State *lastState = nullptr;
};

inline Finding makeFinding(FindingKind kind, const Twine &message) {
  Finding finding;
  finding.kind = kind;
  finding.message = message.str();
  return finding;
}

inline Pc getPc(const Program &program, const Instruction &instruction) {
  return &instruction - program.code.data();
}

/// Null for an instruction that the loader has added.
inline const ISA::Variant *getVariant(const Program &program,
                                      const Instruction &instruction) {
  return instruction.isWritten ? program.sources[instruction.source].variant
                               : nullptr;
}

inline bool isOneOf(const Program &program, const Instruction &instruction,
                    std::initializer_list<Opcode> opcodes) {
  return instruction.isWritten &&
         llvm::is_contained(opcodes,
                            program.sources[instruction.source].opcode);
}

inline ISA::Primitive getPrimitive(const Program &program,
                                   const Instruction &instruction) {
  const ISA::Variant *variant = getVariant(program, instruction);
  return variant ? variant->getForm().primitive : ISA::Primitive::None;
}

inline size_t countRows(const Program &program) {
  return program.initialRegisters.getNumBytes() / Register::rowBytes;
}

/// Empty if the instruction's text does not name the register.
inline StringRef getRegisterName(const Program &program,
                                 const Instruction &instruction, Register reg) {
  for (const Source::NamedRegister &named :
       program.sources[instruction.source].registers)
    if (named.reg.row == reg.row)
      return named.name;
  return {};
}

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_WATCHING_H
