//===- Ptxas.cpp - Running ptxas ------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ptxas.h"

#include "mlir/IR/Diagnostics.h"
#include "ptx/ISA/Language.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::ptx;
namespace fs = llvm::sys::fs;

static std::string readFile(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

static StringRef getName(const CompileOptions &options) {
  return options.ptxas.empty() ? StringRef("ptxas") : options.ptxas;
}

std::string ptx::findPtxas(const CompileOptions &options) {
  llvm::ErrorOr<std::string> path =
      llvm::sys::findProgramByName(getName(options));
  return path && fs::can_execute(*path) ? *path : "";
}

FailureOr<std::string> ptx::runPtxas(Location loc, StringRef ptx,
                                     const ISA::Target &target,
                                     const CompileOptions &options) {
  std::string path = findPtxas(options);
  if (path.empty())
    return emitError(loc) << "cannot find the assembler '" << getName(options)
                          << "'; name one with '--ptxas' or the variable PTXAS";

  SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("ptxas", folder))
    return emitError(loc) << "cannot make a temporary folder: "
                          << error.message();
  auto cleanUp = compat::onScopeExit(
      [&] { std::ignore = fs::remove_directories(folder); });
  std::string input = (folder + "/module.ptx").str();
  std::string output = (folder + "/module.cubin").str();
  std::string log = (folder + "/log").str();
  if (llvm::Error error = llvm::writeToOutput(input, [&](raw_ostream &os) {
        os << ptx;
        return llvm::Error::success();
      }))
    return emitError(loc, llvm::toString(std::move(error)));

  std::string architecture =
      "-arch=sm_" + std::to_string(std::max(target.number, ISA::oldestChip));
  if (target.suffix)
    architecture += target.suffix;
  std::string level = "-O" + std::to_string(options.optLevel), why;
  SmallVector<StringRef> arguments = {path,  architecture, level,
                                      input, "-o",         output};
  llvm::append_range(arguments, options.ptxasArguments);
  int status = llvm::sys::ExecuteAndWait(
      path, arguments,
      /*Env=*/std::nullopt, {StringRef(), StringRef(log), StringRef(log)},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &why);
  std::string messages = StringRef(readFile(log) + why).rtrim().str();
  if (status != 0)
    return emitError(loc) << "ptxas failed:\n" << messages;
  if (!messages.empty())
    emitWarning(loc, messages);
  return readFile(output);
}
