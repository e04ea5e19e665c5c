//===- LinkFiles.cpp - The flag --link ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/LinkFiles.h"

#include "mlir/Support/FileUtilities.h"
#include "ptx/Linker/Link.h"
#include "ptx/Tools/Driver.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;

static ptx::ModuleOp getOnlyModule(mlir::ModuleOp root) {
  Operation *stranger = root;
  for (Operation &op : root.getOps()) {
    auto module = dyn_cast<ptx::ModuleOp>(op);
    if (module && llvm::hasSingleElement(root.getOps()))
      return module;
    stranger = &op;
    if (!module)
      break;
  }
  emitError(stranger->getLoc(),
            "a file to be linked must hold one 'ptx.module' and nothing else");
  return nullptr;
}

static OwningOpRef<mlir::ModuleOp> load(StringRef path,
                                        llvm::SourceMgr &sourceMgr,
                                        MLIRContext *context,
                                        const ImportOptions &options) {
  std::string why;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(path, &why);
  if (!file) {
    emitError(UnknownLoc::get(context), why);
    return nullptr;
  }
  bool isPTX =
      path.ends_with_insensitive(".ptx") || looksLikePTX(file->getBuffer());
  llvm::SourceMgr alone;
  alone.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(*file), SMLoc());
  sourceMgr.AddNewSourceBuffer(std::move(file), SMLoc());
  return loadModule(alone, context, isPTX, options);
}

LogicalResult ptx::linkFiles(mlir::ModuleOp root, ArrayRef<std::string> paths,
                             llvm::SourceMgr &sourceMgr,
                             const ImportOptions &options) {
  if (paths.empty())
    return success();
  SmallVector<ptx::ModuleOp> modules = {getOnlyModule(root)};
  SmallVector<OwningOpRef<mlir::ModuleOp>> files;
  for (StringRef path : paths) {
    files.push_back(load(path, sourceMgr, root.getContext(), options));
    modules.push_back(files.back() ? getOnlyModule(*files.back()) : nullptr);
  }
  if (llvm::is_contained(modules, ptx::ModuleOp()))
    return failure();
  OwningOpRef<ptx::ModuleOp> linked = linkModules(modules);
  if (!linked)
    return failure();
  modules.front().erase();
  root.push_back(linked.release());
  return success();
}
