//===- SupportTable.cpp - Lists the instructions that run -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx::interpreter {

/// Calls `visit` with variants that together have every modifier of the form.
static void sampleVariants(const ISA::Form &form,
                           function_ref<void(const ISA::Variant &)> visit) {
  SmallVector<ISA::Modifier> plainest;
  for (const ISA::Slot &slot : form.slots)
    plainest.push_back(slot.optional ? ISA::Modifier::None
                                     : slot.members.front());
  visit(ISA::Variant(form, plainest));
  for (auto [index, slot] : llvm::enumerate(form.slots)) {
    SmallVector<ISA::Modifier> slots = plainest;
    for (ISA::Modifier member : slot.members) {
      slots[index] = member;
      visit(ISA::Variant(form, slots));
    }
  }
}

namespace {
/// How much of an instruction runs.
struct Coverage {
  explicit Coverage(const ISA::Instruction &instruction);

  bool runs = false;
  llvm::SetVector<ISA::Modifier> accepted, refused;
};
} // namespace

Coverage::Coverage(const ISA::Instruction &instruction) {
  for (const ISA::Form &form : instruction.forms)
    sampleVariants(form, [&](const ISA::Variant &variant) {
      ModifierReader modifiers(variant);
      if (!semantics::Arithmetic::decode(instruction.opcode, modifiers, {}) &&
          decodeBehavior(instruction.opcode, modifiers).kind ==
              Behavior::Kind::Unsupported)
        return;
      ISA::Modifier modifier = modifiers.getUnsupported();
      if (modifier == ISA::Modifier::None) {
        runs = true;
        accepted.insert_range(variant.getSlots());
      } else if (!variant.getBrokenRule()) {
        refused.insert(modifier);
      }
    });
}

/// Why the instruction, or some of its modifiers, cannot run.
static StringRef explainRefusal(const ISA::Instruction &instruction) {
  // The manuals leave out the result of each refused form of these.
  static constexpr Opcode undefined[] = {Opcode::Add,
                                         Opcode::Sub,
                                         Opcode::Cvt,
                                         Opcode::CpAsyncBulk,
                                         Opcode::CpAsyncBulkTensor,
                                         Opcode::Tcgen05Mma,
                                         Opcode::Tcgen05MmaSp,
                                         Opcode::Tcgen05MmaWs,
                                         Opcode::Tcgen05MmaWsSp};
  if (instruction.chapter == "Fabric")
    return "Needs several GPUs";
  return llvm::is_contained(undefined, instruction.opcode)
             ? "No source defines it"
             : "Not modeled";
}

void printSupportTable(raw_ostream &os) {
  struct Chapter {
    std::vector<std::string> running;
    llvm::MapVector<StringRef, std::vector<std::string>> refusedByReason;
  };
  llvm::MapVector<StringRef, Chapter> chapters;
  for (const ISA::Instruction &instruction : ISA::Instruction::all()) {
    Chapter &chapter = chapters[instruction.chapter];
    std::string name = ("`" + instruction.mnemonic + "`").str();
    Coverage coverage(instruction);
    if (coverage.runs) {
      chapter.running.push_back(name);
      if (coverage.refused.empty())
        continue;
      name += " with";
      for (ISA::Modifier modifier : coverage.refused)
        name += (" `." + ISA::getName(modifier) +
                 (coverage.accepted.contains(modifier) ? "`†" : "`"))
                    .str();
    }
    chapter.refusedByReason[explainRefusal(instruction)].push_back(name);
  }
  os << "| Chapter | Runs | Refused |\n|---|---|---|\n";
  for (const auto &[name, chapter] : chapters) {
    os << "| " << name << " | " << llvm::join(chapter.running, ", ") << " |";
    for (const auto &[reason, refused] : chapter.refusedByReason)
      os << " **" << reason << ":** " << llvm::join(refused, ", ") << ".";
    os << " |\n";
  }
  os << "\n† Only in some of the forms that have this modifier.\n";
}

} // namespace mlir::ptx::interpreter
