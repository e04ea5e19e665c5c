//===- Problems.cpp - Placing the faults that LLVM finds ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Problems.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Verifier.h"

using namespace mlir;
using namespace mlir::ptx;

void Problems::markOps(Operation *module) {
  MLIRContext *context = module->getContext();
  auto createId = [&] { return DistinctAttr::create(UnitAttr::get(context)); };
  auto file = LLVM::DIFileAttr::get(context, "ops", "");
  auto unit = LLVM::DICompileUnitAttr::get(
      createId(), llvm::dwarf::DW_LANG_C, file, file.getName(),
      /*isOptimized=*/true, LLVM::DIEmissionKind::DebugDirectivesOnly);
  module->walk([&](LLVM::LLVMFuncOp function) {
    if (function.isExternal())
      return;
    auto scope = LLVM::DISubprogramAttr::get(
        context, createId(), unit, file, function.getSymNameAttr(),
        function.getSymNameAttr(), file, /*line=*/0, /*scopeLine=*/0,
        LLVM::DISubprogramFlags::Definition,
        LLVM::DISubroutineTypeAttr::get(context, {}), {}, {});
    function.walk([&](Operation *op) {
      if (isa<LLVM::DbgDeclareOp, LLVM::DbgLabelOp, LLVM::DbgValueOp>(op))
        return op->erase();
      marked.push_back(op->getLoc());
      Location line = FileLineColLoc::get(file.getName(), marked.size(), 0);
      op->setLoc(FusedLoc::get({line}, scope, context));
    });
  });
}

Location Problems::locate(uint64_t mark) const {
  return mark > 0 && mark <= marked.size() ? marked[mark - 1] : moduleLoc;
}

void Problems::restoreLocations(Operation *imported,
                                Operation *original) const {
  SymbolTable symbols(original);
  Location current = moduleLoc;
  imported->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<GlobalOp, FuncOp, KernelOp>(op)) {
      Operation *symbol = symbols.lookup(SymbolTable::getSymbolName(op));
      current = symbol ? symbol->getLoc() : moduleLoc;
    }
    auto position = dyn_cast<LocOp>(op);
    // Line 0 marks code that belongs to no line of its own.
    if (position && position.getPosition()[1] != 0)
      current = locate(position.getPosition()[1]);
    if (isa<LocOp, FileOp, SectionOp>(op)) {
      op->erase();
      return WalkResult::skip();
    }
    op->setLoc(current);
    return WalkResult::advance();
  });
}

static unsigned getMark(const llvm::Instruction *instruction) {
  return instruction && instruction->getDebugLoc()
             ? instruction->getDebugLoc().getLine()
             : 0;
}

void Problems::add(const llvm::DiagnosticInfo &info) {
  bool isError = info.getSeverity() == llvm::DS_Error;
  if (!isError && info.getSeverity() != llvm::DS_Warning)
    return;
  std::string message = "LLVM: ";
  llvm::raw_string_ostream os(message);
  unsigned mark = 0;
  if (const auto *unsupported =
          dyn_cast<llvm::DiagnosticInfoUnsupported>(&info)) {
    mark = unsupported->getLocation().getLine();
    os << unsupported->getMessage();
  } else {
    if (const auto *assembly = dyn_cast<llvm::DiagnosticInfoInlineAsm>(&info))
      mark = getMark(assembly->getInstruction());
    else if (const auto *generic = dyn_cast<llvm::DiagnosticInfoGeneric>(&info))
      mark = getMark(generic->getInstruction());
    llvm::DiagnosticPrinterRawOStream printer(os);
    info.print(printer);
  }
  problems.push_back({locate(mark), isError, StringRef(message).rtrim().str()});
}

void Problems::listenTo(llvm::LLVMContext &context) {
  context.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *info, void *self) {
        static_cast<Problems *>(self)->add(*info);
      },
      this);
}

/// The verifier's report quotes the instruction at fault.
static const llvm::Instruction *findQuoted(const llvm::Module &module,
                                           StringRef report) {
  llvm::ModuleSlotTracker numbers(&module);
  for (const llvm::Function &function : module) {
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      std::string text;
      llvm::raw_string_ostream os(text);
      instruction.print(os, numbers);
      // A report on an operand quotes its definition first.
      if (report.contains(text + "\n") &&
          llvm::none_of(instruction.users(), [&](const llvm::User *user) {
            std::string userText;
            llvm::raw_string_ostream userStream(userText);
            user->print(userStream, numbers);
            return report.contains(userText + "\n");
          }))
        return &instruction;
    }
  }
  return nullptr;
}

LogicalResult Problems::checkIR(const llvm::Module &module) {
  std::string report;
  llvm::raw_string_ostream os(report);
  if (!llvm::verifyModule(module, &os))
    return success();
  unsigned mark = marked.empty() ? 0 : getMark(findQuoted(module, report));
  StringRef rule = StringRef(report).split('\n').first.rtrim("!.");
  problems.push_back({locate(mark), /*isError=*/true,
                      "cannot compile this, since it breaks a rule of LLVM: " +
                          rule.take_front().lower() + rule.substr(1).str()});
  return failure();
}

/// The line of PTX with this number, and the mark of the `.loc` before it.
static std::pair<StringRef, unsigned> findLine(StringRef ptx, unsigned number) {
  StringRef line;
  unsigned mark = 0;
  for (; number > 0; --number) {
    std::tie(line, ptx) = ptx.split('\n');
    StringRef rest = line.ltrim();
    if (line.contains("-- Begin function"))
      mark = 0;
    if (unsigned file, found;
        rest.consume_front(".loc\t") && !rest.consumeInteger(10, file) &&
        rest.consume_front(" ") && !rest.consumeInteger(10, found))
      mark = found;
  }
  return {line.trim(), mark};
}

LogicalResult Problems::checkPTX(StringRef ptx) {
  // A context of its own keeps the importer's diagnostics from the user.
  MLIRContext context(MLIRContext::Threading::DISABLED);
  bool isReported = false;
  context.getDiagEngine().registerHandler([&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
        std::exchange(isReported, true))
      return;
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    auto [line, mark] = findLine(ptx, place ? place.getLine() : 0);
    problems.push_back({locate(mark), /*isError=*/true,
                        "the PTX for this is not valid: " + diagnostic.str(),
                        ("LLVM wrote '" + line.take_front(200) +
                         "'; '--verify-output=false' turns this check off")
                            .str()});
  });
  ImportOptions options;
  options.keepLocations = false;
  options.errorLimit = 1;
  return success(static_cast<bool>(importPTX(ptx, "", &context, options)));
}

bool Problems::hasErrors() const {
  return llvm::any_of(problems,
                      [](const Problem &problem) { return problem.isError; });
}

void Problems::emit() const {
  for (const Problem &problem : problems) {
    InFlightDiagnostic diagnostic =
        problem.isError ? emitError(problem.loc) : emitWarning(problem.loc);
    diagnostic << problem.message;
    if (!problem.note.empty())
      diagnostic.attachNote() << problem.note;
  }
}
