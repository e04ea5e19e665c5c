//===- Printer.h - What the parts of the exporter share -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_EXPORT_PRINTER_H
#define PTX_LIB_TARGET_PTX_EXPORT_PRINTER_H

#include "../Syntax/RecentValues.h"
#include "Names.h"
#include "Writer.h"

namespace mlir::ptx {

/// The grammar that module scope and function bodies have in common.
class Printer {
public:
  Printer(StringRef newline, bool useLayout)
      : writer(newline), useLayout(useLayout) {}
  virtual ~Printer() = default;

  Writer writer;
  /// What could not be exported, and why.
  std::vector<std::pair<Operation *, std::string>> failures;

protected:
  /// The op's layout attribute; empty if it has none, or layout is not used.
  std::optional<StringRef> getLayoutText(Operation *op) const;
  Layout getLayout(Operation *op) const;
  void statement(Operation *op, Margin margin, function_ref<void()> write);
  void fail(Operation *op, const Twine &why) {
    if (failures.empty() || failures.back().first != op)
      failures.emplace_back(op, why.str());
  }

  void checkPragmas(Operation *op);
  void printPragma(PragmaOp op, Margin margin);
  void printTarget(StringRef target, ArrayAttr options, Gap gap);
  /// Prints one declaration for `op` and those of the ops after it that were
  /// declared with it. Gives the last op that it covers.
  Operation *printVariables(Operation *op, Margin margin);
  /// From the linkage to the directives. A prototype has no keyword and `_` for
  /// its name.
  void printSignature(const Signature &signature, bool isPrototype);
  void printFunctionDeclaration(Operation *op, Margin margin);

  /// The declaration that is written in place of `op`, or null.
  virtual Operation *getDeclarationAt(Operation *op) = 0;
  /// The name that a declaration, or a value in an initializer, is given.
  virtual StringRef getName(Operation *declaration) = 0;
  virtual StringRef getName(Value value) = 0;

private:
  void printLinkage(std::optional<Linkage> linkage);
  void printElementType(Type type);
  void printShape(Type type);
  void printParameters(ArrayRef<Parameter> parameters, bool areResults,
                       bool onOwnLines);
  void printParameter(const Parameter &parameter, Gap gap);
  Operation *printDeclarator(Operation *place, const Storage &storage);
  void printInitializer(Operation *op, Attribute value, Gap gap);
  void printInitialNumber(ISA::Term::Kind kind, int64_t bits, Gap gap);
  void printAddressOf(Operation *op, AddressOfAttr address, Gap gap);
  bool isContinuedBy(Operation *place, const Storage &storage);

  bool useLayout;
  /// Each with the start of its text, which attributes keep in one place.
  RecentValues<std::pair<const char *, Layout>, 6> layouts;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_EXPORT_PRINTER_H
