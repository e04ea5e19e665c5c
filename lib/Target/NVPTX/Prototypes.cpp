//===- Prototypes.cpp - Writing prototypes that LLVM cannot ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only declarations change. The lowering has chosen types for which LLVM's
// loads and stores already have the right sizes.
//
//===----------------------------------------------------------------------===//

#include "Prototypes.h"

#include "mlir/Support/LLVM.h"
#include "ptx/Conversion/PTXToNVVM/PrototypeComment.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::ptx;

/// For each parameter, what follows `.param`. The return parameter comes first.
using Prototype = SmallVector<StringRef>;

/// What follows each `.param` that starts a declaration in `text`.
static Prototype findDeclarations(StringRef text) {
  Prototype found;
  while (!(text = text.split(".param ").second).empty())
    found.push_back(text.take_front(text.find_first_of(",);\n")));
  return found;
}

static StringRef getName(StringRef declaration) {
  return declaration.substr(declaration.find_last_of(" \t") + 1)
      .split('[')
      .first;
}

/// Removes `.align N` from the start of a declaration, and gives N or 0.
static unsigned takeAlignment(StringRef &declaration) {
  unsigned alignment = 0;
  if (declaration.consume_front(".align ") &&
      !declaration.consumeInteger(10, alignment))
    declaration = declaration.ltrim();
  return alignment;
}

/// The name in a function's header or a call, given all that follows `.func`
/// or the opcode.
static StringRef getCallee(StringRef text) {
  text = text.ltrim();
  if (text.starts_with("("))
    text = text.split(')').second.ltrim(", ");
  return text.take_front(text.find_first_of("(,; \n"));
}

namespace {
class PrototypeRestorer {
public:
  explicit PrototypeRestorer(StringRef ptx) : rest(ptx) {}
  std::string run();

private:
  void readComment(StringRef comment);
  void restoreHeader(StringRef header);
  void restoreCall(StringRef scope);
  /// The declarations must come in the order of the text.
  void replace(StringRef declaration, StringRef wanted);

  /// The input that has not been copied to `output` yet.
  StringRef rest;
  std::string output;
  llvm::StringMap<Prototype> prototypes;
};
} // namespace

void PrototypeRestorer::readComment(StringRef comment) {
  auto [name, parameters] = comment.split(prototype_comment::separator);
  prototypes[name] =
      llvm::to_vector(llvm::split(parameters, prototype_comment::separator));
}

void PrototypeRestorer::replace(StringRef declaration, StringRef wanted) {
  output.append(rest.begin(), declaration.begin());
  rest = rest.drop_front(declaration.end() - rest.begin());
  // LLVM may have raised the alignment of an array, and relied on that.
  if (unsigned alignment = takeAlignment(wanted))
    output += ".align " +
              std::to_string(std::max(alignment, takeAlignment(declaration))) +
              " ";
  auto [type, shape] = wanted.split(prototype_comment::anyName);
  output += (type + getName(declaration) + shape).str();
}

void PrototypeRestorer::restoreHeader(StringRef header) {
  for (auto [declaration, wanted] : llvm::zip(
           findDeclarations(header), prototypes.lookup(getCallee(header))))
    replace(declaration, wanted);
}

/// `scope` has the variables `paramN` and `retval0`, the `.callprototype` if
/// the call is indirect, and the call.
void PrototypeRestorer::restoreCall(StringRef scope) {
  bool isIndirect = scope.contains(".callprototype");
  StringRef operands = scope.split("\n\tcall").second.split(' ').second;
  Prototype wanted =
      isIndirect ? std::exchange(prototypes[prototype_comment::anyName], {})
                 : prototypes.lookup(getCallee(operands));
  size_t numResults = operands.starts_with("(") ? 1 : 0, numUnnamed = 0;
  for (StringRef declaration : findDeclarations(scope)) {
    StringRef name = getName(declaration);
    size_t index = 0;
    if (name == prototype_comment::anyName)
      index = numUnnamed++;
    else if (name.consume_front("param") && !name.getAsInteger(10, index))
      index += numResults;
    if (index < wanted.size())
      replace(declaration, wanted[index]);
  }
}

std::string PrototypeRestorer::run() {
  for (StringRef text = rest; !text.empty(); text = text.split('\n').second) {
    StringRef line = text.split('\n').first;
    if (line.contains(prototype_comment::prefix))
      readComment(line.split(prototype_comment::prefix).second);
    else if (line.starts_with(".") && line.contains(".func "))
      restoreHeader(
          text.take_front(text.find_first_of(";{")).split(".func ").second);
    else if (line.starts_with("\t{ // callseq"))
      restoreCall(text.split("} // callseq").first);
  }
  return output + rest.str();
}

void ptx::restorePrototypes(std::string &ptx) {
  if (StringRef(ptx).contains(prototype_comment::prefix))
    ptx = PrototypeRestorer(ptx).run();
}
