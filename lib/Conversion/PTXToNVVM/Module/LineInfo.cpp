//===- LineInfo.cpp - Lowering .loc and .file -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "mlir/IR/Threading.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace mlir;
using namespace mlir::ptx;

void lowering::lowerPositions(ptx::ModuleOp module,
                              ArrayRef<LLVM::LLVMFuncOp> functions) {
  MLIRContext *context = module.getContext();
  // The paths have doubled backslashes, and LLVM would double them again.
  std::map<int64_t, std::string> paths;
  for (auto file : module.getOps<FileOp>())
    paths[file.getIndexAttr().getInt()] =
        llvm::join(llvm::split(file.getPath(), R"(\\)"), R"(\)");
  auto getFile = [&](LocOp position) {
    return LLVM::DIFileAttr::get(context, paths[position.getPosition()[0]], "");
  };
  auto createId = [&] { return DistinctAttr::create(UnitAttr::get(context)); };

  // ptxas lets a position name no file, but LLVM does not.
  auto namesFile = [&](LocOp position) {
    auto found = paths.find(position.getPosition()[0]);
    return found != paths.end() && !found->second.empty();
  };
  std::vector<LocOp> firsts(functions.size());
  parallelFor(context, 0, functions.size(), [&](size_t index) {
    functions[index]->walk([&](LocOp position) {
      if (!namesFile(position))
        position.erase();
      else if (!firsts[index])
        firsts[index] = position;
    });
  });

  LLVM::DICompileUnitAttr unit;
  for (auto [index, first] : llvm::enumerate(firsts)) {
    LLVM::LLVMFuncOp function = functions[index];
    if (!first)
      continue;
    LLVM::DIFileAttr home = getFile(first);
    // This kind asks for `.loc` and `.file` alone, and leaves the code
    // optimized.
    if (!unit)
      unit = LLVM::DICompileUnitAttr::get(
          createId(), llvm::dwarf::DW_LANG_C, home,
          StringAttr::get(context, "mlir-ptx"), /*isOptimized=*/true,
          LLVM::DIEmissionKind::DebugDirectivesOnly);
    auto line = static_cast<unsigned>(first.getPosition()[1]);
    auto scope = LLVM::DISubprogramAttr::get(
        context, createId(), unit, home, function.getSymNameAttr(),
        function.getSymNameAttr(), home, line, line,
        LLVM::DISubprogramFlags::Definition |
            LLVM::DISubprogramFlags::Optimized,
        LLVM::DISubroutineTypeAttr::get(context, {}), {}, {});
    auto locate = [&](LocOp position, LLVM::DIScopeAttr within) -> Location {
      Location place = FileLineColLoc::get(getFile(position).getName(),
                                           position.getPosition()[1],
                                           position.getPosition()[2]);
      return FusedLoc::get({place}, within, context);
    };

    Location current = locate(first, scope);
    function->setLoc(current);
    function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto position = dyn_cast<LocOp>(op);
      if (!position) {
        op->setLoc(current);
        return WalkResult::advance();
      }
      LLVM::DIFileAttr file = getFile(position);
      current = locate(position, file == home
                                     ? LLVM::DIScopeAttr(scope)
                                     : LLVM::DILexicalBlockFileAttr::get(
                                           scope, file, /*discriminator=*/0));
      position.erase();
      return WalkResult::skip();
    });
  }
}
