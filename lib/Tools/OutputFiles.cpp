//===- OutputFiles.cpp - Writing several files together -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/OutputFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace mlir::ptx {

namespace fs = llvm::sys::fs;
using llvm::Error;

/// The file that is to be replaced: what a link points to, and not the link.
/// Empty for what can only be written in place.
static std::string resolve(StringRef path) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
    return "";
  SmallString<128> real;
  if (!fs::real_path(path, real))
    return real.str().str();
  StringRef folder = llvm::sys::path::parent_path(path);
  if (fs::real_path(folder.empty() ? "." : folder, real))
    return path.str();
  llvm::sys::path::append(real, llvm::sys::path::filename(path));
  return real.str().str();
}

static std::error_code write(llvm::raw_fd_ostream &os, const OutputFile &file) {
  for (StringRef part : file.parts)
    os << part;
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error;
}

static Error writeInPlace(const OutputFile &file) {
  std::error_code error;
  llvm::raw_fd_ostream os(file.path, error);
  if (!error)
    error = write(os, file);
  return error ? llvm::createFileError(file.path, error) : Error::success();
}

namespace {
/// New contents, each in a temporary file beside the one that it replaces.
class StagedFiles {
public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles &) = delete;
  ~StagedFiles() {
    for (Staged &file : staged)
      llvm::consumeError(file.temporary.discard());
  }

  /// Passes over what cannot be replaced.
  Error add(const OutputFile &file);
  Error commit();

private:
  struct Staged {
    StringRef path;
    std::string target;
    fs::TempFile temporary;
  };
  std::vector<Staged> staged;
};
} // namespace

Error StagedFiles::add(const OutputFile &file) {
  std::string target = resolve(file.path);
  if (target.empty())
    return Error::success();
  for (const Staged &other : staged)
    if (other.target == target)
      return llvm::createFileError(
          file.path, llvm::createStringError("two outputs name this file"));
  llvm::Expected<fs::TempFile> temporary =
      fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!temporary)
    return llvm::createFileError(file.path, temporary.takeError());
  int descriptor = temporary->FD;
  staged.push_back({file.path, target, std::move(*temporary)});

  llvm::raw_fd_ostream os(descriptor, /*shouldClose=*/false);
  std::error_code error = write(os, file);
  if (llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(target);
      permissions && !error)
    error = fs::setPermissions(descriptor, *permissions);
  return error ? llvm::createFileError(file.path, error) : Error::success();
}

Error StagedFiles::commit() {
  while (!staged.empty()) {
    Staged file = std::move(staged.back());
    staged.pop_back();
    if (Error error = file.temporary.keep(file.target))
      return llvm::createFileError(file.path, std::move(error));
  }
  return Error::success();
}

Error checkOutputFiles(ArrayRef<OutputFile> files) {
  StagedFiles trial;
  for (const OutputFile &file : files) {
    if (file.path != "-" && fs::is_directory(file.path))
      return llvm::createFileError(
          file.path, std::make_error_code(std::errc::is_a_directory));
    if (Error error = trial.add({file.path}))
      return error;
  }
  return Error::success();
}

Error writeOutputFiles(ArrayRef<OutputFile> files) {
  StagedFiles staged;
  for (const OutputFile &file : files)
    if (Error error = staged.add(file))
      return error;
  for (const OutputFile &file : files)
    if (resolve(file.path).empty())
      if (Error error = writeInPlace(file))
        return error;
  return staged.commit();
}

} // namespace mlir::ptx
