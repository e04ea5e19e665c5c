//===- Export.cpp - Printing a module -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Export.h"

#include "../Syntax/Layout.h"
#include "FunctionPrinter.h"
#include "mlir/IR/Threading.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

namespace {
class ModulePrinter : public Printer {
public:
  ModulePrinter(ptx::ModuleOp module, StringRef newline, bool useLayout)
      : Printer(newline, useLayout), module(module), symbols(module),
        newline(newline), useLayout(useLayout) {}

  void print(raw_ostream &os);

private:
  /// A function's text, and the symbols that must be declared before it.
  struct PrintedFunction {
    Writer writer{""};
    std::vector<std::pair<Operation *, std::string>> failures;
    std::vector<StringAttr> usedSymbols;
  };

  Operation *getDeclarationAt(Operation *op) override;
  StringRef getName(Operation *declaration) override {
    std::optional<Storage> storage = Storage::of(declaration);
    return storage ? storage->name.getValue() : "";
  }
  StringRef getName(Value) override { return ""; }

  void printFunctions();
  void printHeader(const Layout::Part *layout);
  /// Gives the last op that it covers.
  Operation *printOp(Operation *op);
  void declareAhead(ArrayRef<StringAttr> names);
  bool isDeclaredInBody(StringAttr function);
  void printFile(FileOp op);
  void printSection(SectionOp op);
  void printSectionLine(Operation *op);
  void printIntermediateSource(IntermediateSourceOp op);

  ptx::ModuleOp module;
  SymbolTable symbols;
  StringRef newline;
  bool useLayout;
  DenseMap<Operation *, PrintedFunction> functions;
  /// The symbols that the text so far declares, and the ops it has in full.
  DenseSet<StringAttr> declared;
  DenseSet<Operation *> written;
  std::optional<DenseSet<StringAttr>> declaredInBodies;
  /// The variable that is being written, ahead of its place if `isAhead`.
  Operation *current = nullptr;
  bool isAhead = false;
};
} // namespace

void ModulePrinter::printFunctions() {
  SmallVector<FunctionOpInterface> definitions;
  for (auto function : module.getOps<FunctionOpInterface>())
    if (isa<FuncOp, KernelOp>(*function) && !function.isExternal())
      functions.try_emplace(definitions.emplace_back(function));
  parallelForEach(
      module.getContext(), definitions, [&](FunctionOpInterface op) {
        FunctionPrinter printer(op, symbols, newline, useLayout);
        printer.print();
        functions.find(op)->second = {std::move(printer.writer),
                                      std::move(printer.failures),
                                      printer.names.getUsedSymbols().vec()};
      });
}

void ModulePrinter::printHeader(const Layout::Part *layout) {
  writer.statement(layout, Margin::None, [&] {
    writer.token(".version");
    writer.phrase(module.getVersion(), Gap::Blank, [&](TokenStream &tokens) {
      std::optional<ISA::Version> other =
          ISA::Version::parse(tokens.take().text);
      return other && other == ISA::Version::parse(module.getVersion());
    });
    printTarget(module.getTarget(), module.getOptionsAttr(), Gap::Line);
    if (std::optional<uint32_t> size = module.getAddressSize()) {
      writer.token(".address_size", Gap::Line);
      writer.literal(*size);
    }
  });
}

void ModulePrinter::print(raw_ostream &os) {
  // First strip the marks and bytes that only the ends of a file may have.
  StringRef text = getLayoutText(module).value_or("");
  bool usesCarriageReturns =
      text.consume_front(StringRef(&layout::carriageReturnMark, 1));
  bool hasByteOrderMark = text.consume_front(Lexer::byteOrderMark);
  StringRef nulBytes = text.drop_front(text.rtrim('\0').size());
  Layout layout = Layout::parse(text.drop_back(nulBytes.size()));

  printFunctions();
  // Reserve the space, since growing would copy the text and touch more pages.
  size_t size = 0;
  for (const PrintedFunction &printed : functions.values())
    size += printed.writer.getText().size();
  writer.reserve(size + size / 4);
  printHeader(layout.getPart(0));
  Block &body = *module.getBody();
  for (Operation *op = body.empty() ? nullptr : &body.front(); op;
       op = op->getNextNode())
    op = printOp(op);
  if (const Layout::Part *end = layout.getPart(1))
    writer.finish(end->trailing);
  if (!failures.empty())
    return;

  StringRef result = writer.getText();
  std::string converted;
  // In text without a line feed, import takes each carriage return for a line
  // end, even in a comment.
  if (usesCarriageReturns && !result.contains('\r')) {
    converted = result;
    llvm::replace(converted, '\n', '\r');
    result = converted;
  } else if (!result.contains('\n') && result.contains('\r')) {
    result = converted = (result + "\n").str();
  }
  os << (hasByteOrderMark ? StringRef(Lexer::byteOrderMark) : "") << result
     << nulBytes;
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

Operation *ModulePrinter::getDeclarationAt(Operation *op) {
  if (op == current)
    return op;
  if (auto forward = dyn_cast<ForwardGlobalOp>(op))
    return symbols.lookup(forward.getNameAttr()) && !isAhead ? op : nullptr;
  if (!isa<GlobalOp>(op) || isAhead || written.contains(op))
    return nullptr;
  // A variable can join a declaration only if what it names is declared by
  // then.
  bool isReady = llvm::all_of(getNamedSymbols(op), [&](StringAttr name) {
    Operation *symbol = symbols.lookup(name);
    return declared.contains(name) ||
           (!symbol->isBeforeInBlock(current) && !op->isBeforeInBlock(symbol));
  });
  return isReady ? op : nullptr;
}

bool ModulePrinter::isDeclaredInBody(StringAttr function) {
  if (!declaredInBodies) {
    declaredInBodies.emplace();
    for (Operation *definition : functions.keys())
      for (auto forward : definition->getRegion(0).getOps<ForwardFuncOp>())
        declaredInBodies->insert(forward.getNameAttr());
  }
  return declaredInBodies->contains(function);
}

/// PTX needs each name to be declared above its use; MLIR does not.
void ModulePrinter::declareAhead(ArrayRef<StringAttr> names) {
  SmallVector<std::pair<StringAttr, bool>> pending;
  DenseSet<StringAttr> started;
  for (StringAttr name : llvm::reverse(names))
    pending.emplace_back(name, false);
  while (!pending.empty()) {
    auto [name, isReady] = pending.pop_back_val();
    Operation *op = symbols.lookup(name);
    if (declared.contains(name))
      continue;
    if (!isa<GlobalOp>(op)) {
      printFunctionDeclaration(op, Margin::AfterEmptyLine);
      declared.insert(name);
    } else if (isReady) {
      isAhead = true;
      printVariables(current = op, Margin::None);
      isAhead = false;
      declared.insert(name);
      written.insert(op);
    } else if (!started.insert(name).second) {
      return fail(op, "initializers refer to each other in a circle; add a "
                      "'ptx.forward_global' for one of the variables");
    } else {
      pending.emplace_back(name, true);
      for (StringAttr used : getNamedSymbols(op))
        if (used != name)
          pending.emplace_back(used, false);
    }
  }
}

Operation *ModulePrinter::printOp(Operation *op) {
  if (std::optional<Storage> storage = Storage::of(op)) {
    SmallVector<StringAttr, 1> used = getNamedSymbols(op);
    llvm::erase(used, storage->name);
    declareAhead(used);
    if (written.contains(op) || !symbols.lookup(storage->name))
      return op;
    Operation *last = printVariables(current = op, Margin::None);
    for (Operation *done = op; done != last->getNextNode();
         done = done->getNextNode())
      if (std::optional<Storage> member = Storage::of(done))
        declared.insert(member->name);
    return last;
  }

  if (std::optional<Signature> signature = Signature::of(op);
      signature && !isa<CallPrototypeOp>(op)) {
    if (!signature->directives.empty())
      checkPragmas(op);
    Operation *symbol = symbols.lookup(signature->name);
    auto definition = functions.find(op);
    if (definition != functions.end()) {
      PrintedFunction &printed = definition->second;
      llvm::erase(printed.usedSymbols, signature->name);
      declareAhead(printed.usedSymbols);
      writer.append(std::exchange(printed.writer, Writer("")));
      llvm::append_range(failures, printed.failures);
      written.insert(op);
    } else if (!symbol || written.contains(symbol) ||
               (op == symbol && getLayoutText(op) == "" &&
                isDeclaredInBody(signature->name))) {
      // The function is erased, or is defined above, or was declared in a body.
      return op;
    } else {
      printFunctionDeclaration(op, Margin::AfterEmptyLine);
    }
    declared.insert(signature->name);
    return op;
  }

  llvm::TypeSwitch<Operation *>(op)
      .Case([&](PragmaOp pragma) { printPragma(pragma, Margin::None); })
      .Case([&](FileOp file) { printFile(file); })
      .Case([&](SectionOp section) { printSection(section); })
      .Case(
          [&](IntermediateSourceOp source) { printIntermediateSource(source); })
      .Case([&](AliasOp alias) {
        declareAhead(getNamedSymbols(op));
        statement(op, Margin::None, [&] {
          writer.token(".alias");
          writer.token(alias.getAlias());
          writer.token(",", Gap::None);
          writer.token(alias.getAliasee());
          writer.token(";", Gap::None);
        });
      })
      .Case([&](DwarfOp dwarf) {
        statement(op, Margin::None, [&] {
          writer.token("@@DWARF" + dwarf.getText());
          writer.endLine();
        });
      })
      .Default([&](Operation *) {
        fail(op, "'" + op->getName().getStringRef() +
                     "' has no PTX form at module scope");
      });
  return op;
}

//===----------------------------------------------------------------------===//
// Debug information
//===----------------------------------------------------------------------===//

void ModulePrinter::printFile(FileOp op) {
  statement(op, Margin::None, [&] {
    writer.token(".file");
    writer.literal(op.getIndex());
    writer.string(op.getPath());
    for (std::optional<uint64_t> number : {op.getTimestamp(), op.getSize()}) {
      if (!number)
        break;
      writer.token(",", Gap::None);
      writer.literal(*number);
    }
  });
}

void ModulePrinter::printSectionLine(Operation *op) {
  if (auto label = dyn_cast<LabelOp>(op)) {
    writer.token(label.getName());
    writer.token(":", Gap::None);
  } else if (auto data = dyn_cast<DataOp>(op)) {
    writer.token(StringRef(".b" + std::to_string(data.getWidth())));
    llvm::interleave(
        data.getValues(),
        [&](int64_t value) {
          // Old versions have no negative numbers, and need none for 64 bits.
          bool isHuge = value < 0 && data.getWidth() == 64;
          writer.phrase(isHuge ? llvm::utostr(value) : llvm::itostr(value),
                        Gap::Blank, [&](TokenStream &tokens) {
                          int64_t other = 0;
                          return succeeded(parseSignedLiteral(tokens, other)) &&
                                 other == value;
                        });
        },
        [&] { writer.token(",", Gap::None); });
  } else {
    auto reference = cast<DataRefOp>(op);
    writer.token(".b" + Twine(reference.getWidth()));
    writer.token(reference.getName());
    if (std::optional<uint64_t> offset = reference.getOffset()) {
      writer.token("+", Gap::None);
      writer.literal(*offset, Gap::None);
    }
    if (std::optional<StringRef> minus = reference.getMinus()) {
      writer.token("-", Gap::None);
      writer.token(*minus, Gap::None);
    }
  }
}

void ModulePrinter::printSection(SectionOp op) {
  Layout layout = getLayout(op);
  writer.statement(layout.getPart(0), Margin::AfterEmptyLine, [&] {
    writer.token(".section");
    writer.token(op.getName());
    writer.token("{", Gap::Line);
  });
  for (Operation &line : *op.getBody())
    statement(&line, isa<LabelOp>(line) ? Margin::None : Margin::Indented,
              [&] { printSectionLine(&line); });
  writer.statement(layout.getPart(1), Margin::None, [&] { writer.token("}"); });
}

void ModulePrinter::printIntermediateSource(IntermediateSourceOp op) {
  statement(op, Margin::AfterEmptyLine, [&] {
    writer.token(".nv_intermediate_source_section");
    writer.token("{");
    for (auto block : op.getBlocks().getAsRange<CodeBlockAttr>()) {
      writer.token(".code_block", Gap::Line);
      writer.token("{");
      writer.token(".ir_name", Gap::IndentedLine);
      writer.token(":", Gap::None);
      writer.string(block.getLanguage());
      writer.token(".sourceFileName", Gap::IndentedLine);
      writer.token(":", Gap::None);
      writer.literal(block.getFile());
      writer.token(".source_begin" + block.getText() + ".source_end",
                   Gap::IndentedLine);
      writer.token("}", Gap::Line);
    }
    writer.token("}", Gap::Line);
  });
}

LogicalResult ptx::exportPTX(Operation *op, raw_ostream &os,
                             const ExportOptions &options) {
  SmallVector<ptx::ModuleOp> modules;
  op->walk<WalkOrder::PreOrder>([&](ptx::ModuleOp module) {
    modules.push_back(module);
    return WalkResult::skip();
  });
  if (modules.size() != 1)
    return emitError(op->getLoc())
           << "export needs exactly one 'ptx.module'; found " << modules.size()
           << (modules.empty() ? ". Other kernels become PTX through LLVM, as "
                                 "with '--emit=nvptx'"
                               : "");
  ptx::ModuleOp module = modules.front();
  for (Operation *inner = module; inner != op; inner = inner->getParentOp())
    if (Operation *other =
            inner->getPrevNode() ? inner->getPrevNode() : inner->getNextNode())
      return emitError(other->getLoc())
             << "export would lose this op, which is outside the 'ptx.module'";

  OwningOpRef<ptx::ModuleOp> copy;
  if (hasValueForm(module)) {
    copy = module = module.clone();
    if (failed(convertToRegisters(module)))
      return failure();
  }

  // New lines end as those of the imported header did.
  auto header = module->getAttrOfType<StringAttr>(
      PTXDialect::LayoutAttrHelper::getNameStr());
  bool usesCRLF =
      options.useLayout && header && header.getValue().contains("\r\n");
  ModulePrinter printer(module, usesCRLF ? "\r\n" : "\n", options.useLayout);
  printer.print(os);
  for (auto &[culprit, why] : printer.failures)
    emitError(culprit->getLoc(), why);
  return success(printer.failures.empty());
}
