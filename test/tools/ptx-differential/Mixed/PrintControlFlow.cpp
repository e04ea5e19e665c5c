//===- PrintControlFlow.cpp - Branches and loops as MLIR ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::ptx::differential::mixed {

using Kind = Statement::Kind;
using Style = Statement::Style;
using std::string;

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

string Printer::getSelector(const Statement &branch) {
  if (branch.kind != Kind::Switch)
    return value(branch.operands[0], "i1");
  string word = value(branch.operands[0], "i32");
  return op("arith.remui " + word + ", " + constant(branch.regions.size()) +
            " : i32");
}

/// Gives the members of each arm, and brings the lanes together if an arm needs
/// that. Arms without collectives get no extra op that could hinder a pass.
SmallVector<string> Printer::splitMembers(const Statement &branch,
                                          const string &selector) {
  SmallVector<string> masks;
  bool needsTogether = false;
  for (auto [arm, region] : llvm::enumerate(branch.regions)) {
    needsTogether |= tree.needsTogether(region);
    if (branch.operands[0].isUniform() || !tree.getMentioned(region)[Members])
      masks.push_back(names[Members]);
    else if (branch.kind == Kind::Switch)
      masks.push_back(ballot(
          op("arith.cmpi eq, " + selector + ", " + constant(arm) + " : i32")));
    else
      masks.push_back(ballot((arm == 0 ? "" : "not ") + selector));
  }
  if (needsTogether)
    line("ptx.bar.warp.sync " + names[Members] + " : (i32)");
  return masks;
}

void Printer::printBranchOp(const Statement &branch, VariableSet carried) {
  string selector = getSelector(branch);
  SmallVector<string> masks = splitMembers(branch, selector);
  bool isIf = branch.kind == Kind::If;
  string head = isIf ? "scf.if " + selector
                     : "scf.index_switch " +
                           op("index.castu " + selector + " : i32 to index");
  if (carried.any())
    head +=
        isIf ? " -> (" + getTypes(carried) + ")" : " -> " + getTypes(carried);
  auto before = names;
  line(define(carried) + head + (isIf ? " {" : ""));
  for (size_t arm = 0; arm < masks.size(); ++arm) {
    if (!isIf)
      line(arm + 1 == masks.size() ? "default {"
                                   : "case " + std::to_string(arm) + " {");
    printRegion(/*isSingleBlock=*/true, [&] {
      names = before;
      names[Members] = masks[arm];
      print(branch.regions[arm]);
      line("scf.yield " + getTypedNames(carried));
    });
    line(isIf && arm == 0 ? "} else {" : "}");
  }
}

void Printer::printBranchBlocks(const Statement &branch, VariableSet carried) {
  string selector = getSelector(branch);
  SmallVector<string> masks = splitMembers(branch, selector);
  string end = makeName('^'), cases;
  SmallVector<string> arms;
  for (const Statements &region : branch.regions)
    arms.push_back(region.empty() ? jumpTo(end, carried) : makeName('^'));
  for (auto [number, arm] : llvm::enumerate(ArrayRef(arms).drop_back()))
    cases += ", " + std::to_string(number) + ": " + arm;
  if (branch.kind == Kind::If)
    line("cf.cond_br " + selector + ", " + arms[0] + ", " + arms[1]);
  else
    line("cf.switch " + selector + " : i32, [default: " + arms.back() + cases +
         "]");
  for (auto [arm, mask, region] : llvm::zip(arms, masks, branch.regions)) {
    if (region.empty())
      continue;
    llvm::SaveAndRestore before(names);
    names[Members] = mask;
    startBlock(arm, {});
    print(region);
    line("cf.br " + jumpTo(end, carried));
  }
  startBlock(end, carried);
}

void Printer::printReturn(const Statement &exit, bool needsMembersLater) {
  string condition = getSelector(exit), staying = names[Members];
  if (!exit.operands[0].isUniform() && needsMembersLater)
    staying = ballot("not " + condition);
  string leaving = splitMembers(exit, condition)[0];
  string leave = makeName('^'), stay = makeName('^');
  line("cf.cond_br " + condition + ", " + leave + ", " + stay);
  startBlock(leave, {});
  auto before = names;
  names[Members] = leaving;
  printBody(exit.regions[0]);
  names = before;
  names[Members] = staying;
  startBlock(stay, {});
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Prints one round, and advances the counter. If the members are carried, they
/// become those that stay for the next round.
void Printer::printRound(const Statement &loop, VariableSet carried,
                         const string &bound) {
  names[loop.results[0]] = names[Counter];
  print(loop.regions[0]);
  names[Counter] = op("arith.addi " + names[Counter] + ", " +
                      constant(loop.step) + " : i32");
  if (carried[Members])
    names[Members] = ballot(
        op("arith.cmpi ult, " + names[Counter] + ", " + bound + " : i32"));
}

void Printer::printFor(const Statement &loop, VariableSet carried,
                       const string &bound) {
  bool isAffine = loop.style == Style::Affine;
  string dialect = isAffine ? "affine" : "scf";
  auto number = [&](uint32_t value) {
    return isAffine ? std::to_string(value) : constant(value, "index");
  };
  string from = number(0);
  string to = isAffine && !loop.operands[0].variable
                  ? number(loop.operands[0].constant & loop.getBoundMask())
                  : op("arith.index_cast " + bound + " : i32 to index");
  string step = number(loop.step), index = makeName('%');
  auto before = names;
  rename(carried);
  auto inside = names;
  string arguments = join(carried, [&](Variable variable) {
    return inside[variable] + " = " + before[variable];
  });
  line(define(carried) + dialect + ".for " + index + " = " + from + " to " +
       to + " step " + step + " iter_args(" + arguments + ") -> (" +
       getTypes(carried) + ") {");
  printRegion(/*isSingleBlock=*/true, [&] {
    names = inside;
    names[Counter] = op("arith.index_cast " + index + " : index to i32");
    printRound(loop, carried, bound);
    line(dialect + ".yield " + getTypedNames(carried));
  });
  line("}");
}

void Printer::printLoop(const Statement &loop, VariableSet carried) {
  llvm::SaveAndRestore outerMembers(names[Members]);
  llvm::SaveAndRestore outerCounter(names[Counter]);
  string word = value(loop.operands[0], "i32");
  string bound = op("arith.andi " + word + ", " +
                    constant(loop.getBoundMask()) + " : i32");
  names[Counter] = constant(0);
  auto test = [&] {
    return op("arith.cmpi ult, " + names[Counter] + ", " + bound + " : i32");
  };
  if (!loop.operands[0].isUniform() && tree.getMentioned(loop)[Members]) {
    carried.set(Members);
    names[Members] = ballot(test());
  }
  if (loop.style == Style::Structured || loop.style == Style::Affine)
    return printFor(loop, carried, bound);

  carried.set(Counter);
  if (loop.style == Style::Blocks) {
    string head = makeName('^'), body = makeName('^'), end = makeName('^');
    line("cf.br " + jumpTo(head, carried));
    startBlock(head, carried);
    line("cf.cond_br " + test() + ", " + body + ", " + end);
    llvm::SaveAndRestore atHead(names);
    startBlock(body, {});
    printRound(loop, carried, bound);
    line("cf.br " + jumpTo(head, carried));
    return startBlock(end, {});
  }

  auto before = names;
  rename(carried);
  auto inside = names;
  string arguments = join(carried, [&](Variable variable) {
    return inside[variable] + " = " + before[variable];
  });
  line(define(carried) + "scf.while (" + arguments + ") : (" +
       getTypes(carried) + ") -> (" + getTypes(carried) + ") {");
  printRegion(/*isSingleBlock=*/true, [&] {
    names = inside;
    line("scf.condition(" + test() + ") " + getTypedNames(carried));
  });
  line("} do {");
  printRegion(/*isSingleBlock=*/true, [&] {
    startBlock(makeName('^'), carried);
    printRound(loop, carried, bound);
    line("scf.yield " + getTypedNames(carried));
  });
  line("}");
}

void Printer::printGraph(const Statement &graph, VariableSet carried) {
  llvm::SaveAndRestore outerCounter(names[Counter]);
  names[Counter] = constant(0);
  carried.set(Counter);
  SmallVector<string> blocks(graph.jumps.size());
  for (string &block : blocks)
    block = makeName('^');
  for (auto [number, jump] : llvm::enumerate(graph.jumps)) {
    string condition = value(graph.operands[number], "i1");
    string ifFalse = jumpTo(blocks[jump.ifFalse], carried);
    if (jump.ifTrue < number) {
      string may = op("arith.cmpi ult, " + names[Counter] + ", " +
                      constant(Statement::maxBackwardJumps) + " : i32");
      condition = op("arith.andi " + condition + ", " + may + " : i1");
      names[Counter] =
          op("arith.addi " + names[Counter] + ", " + constant(1) + " : i32");
    }
    line("cf.cond_br " + condition + ", " +
         jumpTo(blocks[jump.ifTrue], carried) + ", " + ifFalse);
    startBlock(blocks[number], carried);
    if (number < graph.regions.size())
      print(graph.regions[number]);
  }
}

} // namespace mlir::ptx::differential::mixed
