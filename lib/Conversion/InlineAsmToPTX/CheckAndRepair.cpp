//===- CheckAndRepair.cpp - Reporting and mending -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/InlineAsmToPTX/Passes.h"

#include "Sites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXCHECKASM
#define GEN_PASS_DEF_PTXREPAIRASM
#include "ptx/Conversion/InlineAsmToPTX/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;
using Kind = AsmFinding::Kind;

//===----------------------------------------------------------------------===//
// Reporting
//===----------------------------------------------------------------------===//

/// The line of the text that holds the place, and a caret under it.
static std::string quote(StringRef text, TextRange place) {
  constexpr size_t mostShown = 70;
  size_t lineStart = text.take_front(place.offset).rfind('\n') + 1;
  StringRef before = text.slice(lineStart, place.offset).ltrim();
  StringRef after = text.substr(place.offset).split('\n').first.rtrim();
  std::string line = (before.size() > mostShown ? "  ..." : "  ") +
                     before.take_back(mostShown).str();
  size_t column = line.size();
  size_t width = std::min({place.length, after.size(), mostShown});
  line += after.take_front(mostShown);
  line += after.size() > mostShown ? "..." : "";
  llvm::replace(line, '\t', ' ');
  return line + "\n" + std::string(column, ' ') + "^" +
         std::string(std::max<size_t>(width, 1) - 1, '~');
}

/// Emits the findings that `isWanted` accepts, each only for the first of the
/// statements that have it. It fails if one is an error.
static LogicalResult report(ArrayRef<Site> sites,
                            function_ref<bool(Kind)> isWanted) {
  struct Group {
    const Site *first;
    const AsmFinding *finding;
    SetVector<Operation *> ops;
  };
  llvm::MapVector<StringRef, Group> groups;
  for (const Site &site : sites)
    for (const AsmFinding &finding : site.analysis.getFindings())
      if (isWanted(finding.kind))
        groups.try_emplace(finding.message, Group{&site, &finding, {}})
            .first->second.ops.insert(site.op);

  bool isValid = true;
  for (const auto &[first, finding, ops] : llvm::make_second_range(groups)) {
    Location loc = first->op->getLoc();
    InFlightDiagnostic diagnostic =
        finding->isError() ? emitError(loc) : emitWarning(loc);
    diagnostic << finding->message;
    const AsmStatement &statement = first->analysis.getStatement();
    if (finding->place)
      diagnostic.attachNote()
          << "in this text:\n" + quote(statement.text, *finding->place);
    if (!finding->hint.empty())
      diagnostic.attachNote() << finding->hint;
    if (ops.size() == 2)
      diagnostic.attachNote(ops[1]->getLoc()) << "the same holds here";
    else if (ops.size() > 2)
      diagnostic.attachNote(ops[1]->getLoc())
          << "the same holds here, and in " << ops.size() - 2 << " more";
    isValid &= !finding->isError();
  }
  return success(isValid);
}

//===----------------------------------------------------------------------===//
// Repairing
//===----------------------------------------------------------------------===//

static bool isRepairable(Kind kind) {
  return llvm::is_contained(
      {Kind::SideEffects, Kind::Memory, Kind::Convergence, Kind::EarlyClobber},
      kind);
}

static void addEarlyClobbers(LLVM::InlineAsmOp op, ArrayRef<unsigned> outputs) {
  auto constraints =
      llvm::to_vector_of<std::string>(llvm::split(op.getConstraints(), ','));
  for (unsigned output : outputs)
    constraints[output].insert(1, "&");
  op.setConstraints(llvm::join(constraints, ","));
}

static void addEffects(LLVM::InlineAsmOp op, const Analysis &analysis,
                       const AsmEffects &needed) {
  op.setHasSideEffects(true);
  if (needed.accessesMemory() && !analysis.getOperands().clobbersMemory)
    op.setConstraints((op.getConstraints() +
                       (op.getConstraints().empty() ? "" : ",") + "~{memory}")
                          .str());
  AsmEffects all = analysis.getDeclaredEffects();
  all.isConvergent = false;
  all |= needed;
  StringRef name = PTXDialect::MemoryAttrHelper::getNameStr();
  if (StringRef memory = all.describeMemory(); memory.empty())
    op->removeDiscardableAttr(name);
  else
    op->setDiscardableAttr(name, StringAttr::get(op.getContext(), memory));
}

/// Says whether the statement now has more effects.
static bool repair(Site &site) {
  const Analysis &analysis = site.analysis;
  if (analysis.has(Kind::EarlyClobber))
    addEarlyClobbers(getOrCreateInlineAsm(site), analysis.getEarlyOutputs());
  if (analysis.has(Kind::Convergence))
    markConvergent(getOrCreateInlineAsm(site));
  // Side effects keep LLVM from dropping or reordering a carry chain's links.
  bool lacksOrder =
      site.sharesCarry && !analysis.getDeclaredEffects().isVolatile;
  if (!lacksOrder && !analysis.has(Kind::SideEffects) &&
      !analysis.has(Kind::Memory))
    return false;
  AsmEffects needed = analysis.getNeededEffects();
  needed.isVolatile |= lacksOrder;
  addEffects(getOrCreateInlineAsm(site), analysis, needed);
  return true;
}

namespace {
struct CheckAsmPass : ptx::impl::PTXCheckAsmBase<CheckAsmPass> {
  using Base::Base;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    FailureOr<std::vector<Site>> sites =
        readSites(getOperation(), version, target);
    if (failed(sites) || failed(report(*sites, [](Kind) { return true; })))
      signalPassFailure();
  }
};

struct RepairAsmPass : ptx::impl::PTXRepairAsmBase<RepairAsmPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<std::vector<Site>> sites =
        readSites(getOperation(), version, target);
    if (failed(sites) || failed(report(*sites, std::not_fn(isRepairable))))
      return signalPassFailure();
    SmallVector<Operation *> functions;
    for (Site &site : *sites)
      if (repair(site))
        functions.push_back(site.op->getParentOfType<LLVM::LLVMFuncOp>());
    dropMemoryClaims(getOperation(), functions);
  }
};
} // namespace
