//===- FunctionPrinter.cpp - Printing a function's definition -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionPrinter.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

void FunctionPrinter::print() {
  std::optional<Signature> signature = Signature::of(function);
  if (!signature)
    return;
  Region &body = function.getFunctionBody();
  for (auto [parameter, argument] :
       llvm::zip(signature->parameters, body.getArguments()))
    parameter.name = getName(argument);

  Layout layout = getLayout(function);
  writer.statement(layout.getPart(0), Margin::AfterEmptyLine, [&] {
    printSignature(*signature, /*isPrototype=*/false);
    writer.token("{", Gap::Line);
  });
  for (Operation *op : names.getHoisted())
    printOp(hoisting = op);
  hoisting = nullptr;
  for (Block &block : body) {
    if (names.needsNewLabel(&block))
      printLabel(nullptr, names.getLabel(&block));
    for (Operation *op = &block.front(); op; op = op->getNextNode())
      op = printOp(op);
  }
  writer.statement(layout.getPart(1), Margin::None, [&] { writer.token("}"); });
}

Operation *FunctionPrinter::printOp(Operation *op) {
  // These are written where they are used.
  if (isa<AddressOp, SymbolOp, SregOp>(op))
    return op;
  if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
    if (auto branch = dyn_cast<BrxIdxOp>(op))
      if (auto [name, isNew] = names.getTable(branch); isNew)
        printTable(
            nullptr, name,
            llvm::map_to_vector(getTakenSuccessors(op), [&](Block *block) {
              return names.getLabel(block);
            }));
    const ISA::Match &match = instruction.getMatch();
    printInstruction(op, match.getSpelling(), match.getNumJoinedSegments(),
                     instruction.getSyntaxAttr());
    if (op->hasSuccessors())
      printJump(op, getUntakenSuccessor(op));
    return op;
  }
  if (Operation *declaration = getDeclarationAt(op)) {
    if (isa<RegOp, VarOp>(declaration))
      return printVariables(op, Margin::Indented);
    printDeclaration(declaration);
    return op;
  }

  llvm::TypeSwitch<Operation *>(op)
      // These are written elsewhere.
      .Case<DeclaredHereOp, RegOp, VarOp, CallTargetsOp, CallPrototypeOp>(
          [](auto) {})
      .Case([&](LocOp loc) { printLoc(loc); })
      .Case([&](LocIntermediateOp loc) {
        statement(op, Margin::Indented, [&] {
          writer.token(".loc_intermediate");
          printPosition(loc.getPosition());
        });
      })
      .Case<ScopeBeginOp, ScopeEndOp>([&](auto) {
        if (names.keepsScopes())
          statement(op, Margin::Indented,
                    [&] { writer.token(isa<ScopeBeginOp>(op) ? "{" : "}"); });
      })
      .Case([&](FallthroughOp next) { printJump(op, next.getNext()); })
      .Case([&](EndOp) {
        if (op->getBlock()->getNextNode())
          statement(nullptr, Margin::Indented, [&] { writer.token("ret;"); });
      })
      .Case([&](PragmaOp pragma) { printPragma(pragma, Margin::Indented); })
      .Case([&](TargetOp target) {
        statement(op, Margin::Indented, [&] {
          printTarget(target.getTarget(), nullptr, Gap::Blank);
        });
      })
      .Case([&](UnknownOp unknown) { printUnknown(unknown); })
      .Default([&](Operation *) {
        fail(op, "'" + op->getName().getStringRef() + "' has no PTX form");
      });
  return op;
}

void FunctionPrinter::printDeclaration(Operation *op) {
  StringRef name = getName(op);
  if (isa<LabelOp>(op))
    return printLabel(op, name);
  if (isa<ForwardFuncOp>(op))
    return printFunctionDeclaration(op, Margin::Indented);
  if (auto table = dyn_cast<BranchTargetsOp>(op))
    return printTable(op, name, names.getLabels(table));

  statement(op, Margin::Indented, [&] {
    writer.token(name);
    writer.token(":", Gap::None);
    if (std::optional<Signature> prototype = Signature::of(op)) {
      writer.token(".callprototype");
      printSignature(*prototype, /*isPrototype=*/true);
    } else {
      writer.token(".calltargets");
      llvm::interleave(
          cast<CallTargetsOp>(op)
              .getCallees()
              .getAsValueRange<FlatSymbolRefAttr>(),
          [&](StringRef callee) { writer.token(callee); },
          [&] { writer.token(",", Gap::None); });
    }
    writer.token(";", Gap::None);
  });
}

void FunctionPrinter::printLabel(Operation *op, StringRef name) {
  statement(op, Margin::None, [&] {
    writer.token(name);
    writer.token(":", Gap::None);
  });
}

void FunctionPrinter::printTable(Operation *op, StringRef name,
                                 ArrayRef<StringRef> labels) {
  if (labels.empty())
    return;
  LabelList list;
  for (StringRef label : labels)
    list.labels.emplace_back(label, Token());
  statement(op, Margin::Indented, [&] {
    writer.token(name);
    writer.token(":", Gap::None);
    writer.token(".branchtargets");
    writer.phrase(list);
    writer.token(";", Gap::None);
  });
}

/// Writes a `bra` to `target`, unless control gets there anyway.
void FunctionPrinter::printJump(Operation *op, Block *target) {
  if (target && target != op->getBlock()->getNextNode())
    statement(nullptr, Margin::Indented,
              [&] { writer.token("bra " + names.getLabel(target) + ";"); });
}

void FunctionPrinter::printPosition(ArrayRef<int64_t> position) {
  for (int64_t part : position)
    writer.literal(part);
}

void FunctionPrinter::printLoc(LocOp op) {
  statement(op, Margin::Indented, [&] {
    writer.token(".loc");
    printPosition(op.getPosition());
    if (!op.getInlinedAtAttr())
      return;
    writer.token(",", Gap::None);
    writer.token("function_name");
    writer.token(op.getFunctionNameAttr().getValue());
    if (std::optional<uint64_t> offset = op.getFunctionNameOffset()) {
      writer.token("+", Gap::None);
      writer.literal(*offset, Gap::None);
    }
    writer.token(",", Gap::None);
    writer.token("inlined_at");
    printPosition(op.getInlinedAtAttr());
  });
}
