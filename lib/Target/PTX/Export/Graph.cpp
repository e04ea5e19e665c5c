//===- Graph.cpp - Control-flow graphs for Graphviz -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Listing.h"

#include "ptx/Support/Demangle.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;

/// `llvm::DOT::EscapeString` would let `\l` and entities such as `&lt;`
/// through.
static void writeEscaped(StringRef text, raw_ostream &os) {
  for (char c : text) {
    if (c == '"' || c == '\\')
      os << '\\' << c;
    else if (c == '&')
      os << "&amp;";
    else if (c == '\t')
      os << "  ";
    else if (llvm::isPrint(c))
      os << c;
    else
      os << "\\\\x" << llvm::toHex(StringRef(&c, 1));
  }
}

/// Writes left-aligned lines. Each is a string of its own, since Graphviz
/// limits the length of one.
static void writeLabel(StringRef text, raw_ostream &os) {
  constexpr size_t maxColumns = 120;
  llvm::ListSeparator separator(" +\n      ");
  os << "label=";
  for (StringRef line : llvm::split(text, '\n')) {
    do {
      os << separator << '"';
      writeEscaped(line.take_front(maxColumns), os);
      os << "\\l\"";
      line = line.substr(maxColumns);
    } while (!line.empty());
  }
}

/// `prefix` tells the nodes from those of the graph's other functions.
static void writeCluster(FunctionOpInterface function, Listing &listing,
                         StringRef prefix, raw_ostream &os) {
  auto node = [&](Block *block) {
    return (prefix + "_" + Twine(listing.getNumber(block))).str();
  };
  os << "  subgraph cluster_" << prefix << " {\n    ";
  writeLabel(demangle(function.getName()), os);
  os << ";\n";
  for (Block &block : function.getFunctionBody()) {
    os << "    " << node(&block) << " [";
    writeLabel(listing.getText(&block), os);
    os << "];\n";
    SuccessorRange all = block.getSuccessors();
    Block *untaken = !all.empty() && isa<InstructionOpInterface>(block.back())
                         ? getUntakenSuccessor(&block.back())
                         : nullptr;
    for (Block *successor : SetVector<Block *>(all.begin(), all.end()))
      os << "    " << node(&block) << " -> " << node(successor)
         << (successor == untaken ? " [style=dashed]" : "") << ";\n";
  }
  os << "  }\n";
}

static constexpr StringLiteral graphStart =
    "digraph ptx {\n"
    "  graph [fontname=Courier];\n"
    "  node [shape=box, fontname=Courier, fontsize=10];\n";

void Listing::writeGraph(raw_ostream &os) {
  os << graphStart;
  writeCluster(function, *this, "f0", os);
  os << "}\n";
}

LogicalResult ptx::writeGraphs(Operation *root, raw_ostream &os) {
  SmallVector<FunctionOpInterface> functions;
  root->walk([&](FunctionOpInterface function) {
    if (isa<KernelOp, FuncOp>(*function) && !function.isExternal())
      functions.push_back(function);
  });
  if (functions.empty())
    return emitError(root->getLoc(), "there is no 'ptx.kernel' or 'ptx.func' "
                                     "with a body to draw");
  SymbolTableCollection tables;
  os << graphStart;
  for (auto [index, function] : llvm::enumerate(functions)) {
    Listing listing(function, tables.getSymbolTable(function->getParentOp()));
    writeCluster(function, listing, "f" + std::to_string(index), os);
  }
  os << "}\n";
  return success();
}
