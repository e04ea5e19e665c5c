//===- Transpilable.cpp - What Python's builder cannot say ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/Python/Transpiler.h"

#include "ptx/Dialect/PTX/IR/Builder.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

/// The construct, if the builder has nothing for it.
static std::string findUnsupported(Operation *op) {
  std::optional<Storage> storage = Storage::of(op);
  std::optional<Signature> signature = Signature::of(op);
  if ((storage && storage->unified) || (signature && signature->unified))
    return "the attribute '.unified'";
  if (storage && storage->bank)
    return "a bank of constant memory";
  llvm::StringSet<> seen;
  if (signature)
    for (DirectiveAttr directive : signature->directives)
      if (!seen.insert(directive.getName()).second)
        return ("a second '." + directive.getName() + "'").str();
  return llvm::TypeSwitch<Operation *, std::string>(op)
      .Case([](SectionOp section) {
        return ("the debug section '" + section.getName() + "'").str();
      })
      .Case([](DwarfOp) { return "a '@@DWARF' line"; })
      .Case<IntermediateSourceOp, LocIntermediateOp>(
          [](auto) { return "intermediate source"; })
      .Case([](LocOp loc) {
        return loc.getInlinedAt() ? "a '.loc' with 'inlined_at'" : "";
      })
      .Case([](UnknownOp unknown) {
        return ("the unknown instruction '" +
                unknown.getModifiers().getChain() + "'")
            .str();
      })
      .Case([](ptx::ModuleOp module) {
        return module.getFuture() ? "an unknown version or target" : "";
      })
      .Case([](TargetOp) { return "a '.target' in a function"; })
      .Case([&](ForwardFuncOp) {
        return isa<ptx::ModuleOp>(op->getParentOp())
                   ? ""
                   : "the declaration of a function in another";
      })
      .Case([&](VarOp) {
        return op->getNumOperands() ? "the address of a function's variable in "
                                      "an initializer"
                                    : "";
      })
      .Case([](RegOp range) {
        return range.getCount().value_or(0) > PTXBuilder::maxRange
                   ? "a range of more than 2^20 registers"
                   : "";
      })
      .Default([](Operation *) { return ""; });
}

LogicalResult python::checkTranspilable(Operation *root) {
  // Python compiles at most 20 nested blocks.
  constexpr int deepestScope = 16;
  int depth = 0;
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    depth = isa<FunctionOpInterface>(op)
                ? 0
                : depth + isa<ScopeBeginOp>(op) - isa<ScopeEndOp>(op);
    std::string construct = depth > deepestScope
                                ? "braces nested more than 16 deep"
                                : findUnsupported(op);
    if (construct.empty())
      return WalkResult::advance();
    op->emitError() << "cannot transpile " << construct;
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}
