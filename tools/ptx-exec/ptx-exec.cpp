//===- ptx-exec.cpp - Runs a CUDA program without a GPU -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Findings.h"
#include "Process.h"
#include "Support/Report.h"
#include "Support/Settings.h"
#include "ptx/Interpreter/Chip.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::ptx;

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {
struct Flags {
  cl::OptionCategory category{"ptx-exec options"};
  cl::opt<std::string> chip{
      "chip",
      cl::desc("Whose limits and tensor cores to model (default sm_90)"),
      cl::value_desc("sm_XX"), cl::cat(category)};
  cl::opt<unsigned> threads{"threads",
                            cl::desc("Host threads that run a kernel's blocks"),
                            cl::cat(category)};
  cl::opt<uint64_t> maxSteps{
      "max-steps",
      cl::desc(
          "Instructions that the warps of one block may issue (default 10^9)"),
      cl::cat(category)};
  CheckFlags check{category};
  cl::opt<bool> profile{
      "profile", cl::desc("Print counts by source line when a process ends"),
      cl::cat(category)};
  cl::opt<std::string> rewrite{
      "rewrite",
      cl::desc("Load what this command prints for each PTX file, as in "
               "'ptx-opt --ptx-optimize'"),
      cl::value_desc("command"), cl::cat(category)};
  cl::opt<bool> printLibraryDir{
      "print-library-dir",
      cl::desc("Print the folder of the stand-in libraries, and exit"),
      cl::cat(category)};
  cl::opt<std::string> program{cl::Positional, cl::desc("<program>"),
                               cl::cat(category)};
  cl::list<std::string> arguments{cl::ConsumeAfter, cl::desc("<arguments>..."),
                                  cl::cat(category)};
};

struct Outcome {
  /// The program's status, as `waitpid` gives it.
  int status = 0;
  /// Whether a library has marked the run as failed, in any process.
  bool hasFailed = false;
};
} // namespace

[[noreturn]] static void fail(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "ptx-exec") << message << "\n";
  std::exit(1);
}

/// A flag that is not given keeps the value of an enclosing ptx-exec.
static runtime::Settings getSettings(const Flags &flags) {
  runtime::Settings settings = runtime::getSettings();
  auto take = [](const auto &flag, auto &field) {
    if (flag.getNumOccurrences() != 0)
      field = flag.getValue();
  };
  take(flags.chip, settings.chip);
  take(flags.threads, settings.threads);
  take(flags.maxSteps, settings.maxSteps);
  take(flags.profile, settings.profile);
  take(flags.rewrite, settings.rewrite);

  if (!settings.chip.empty() && !interpreter::Chip::lookup(settings.chip))
    fail("'" + settings.chip + "' is not a chip, such as sm_80 or sm_90a");
  return settings;
}

static std::string findLibraryDir(StringRef toolDir) {
  // The first path is that of a build tree or a wheel.
  for (StringRef relative :
       {"../lib/ptx-exec", MLIRPTX_INSTALLED_LIBRARY_DIR}) {
    SmallString<128> dir;
    if (!fs::real_path(toolDir + "/" + relative, dir) &&
        fs::exists(dir + "/libcuda.so.1"))
      return std::string(dir);
  }
  fail("cannot find libcuda.so.1 in '" + toolDir +
       "/" MLIRPTX_INSTALLED_LIBRARY_DIR "'");
}

static void prependToLibraryPath(std::string dir) {
  if (StringRef(dir).find_first_of(":;") != StringRef::npos)
    fail("LD_LIBRARY_PATH cannot hold '" + dir + "', which has a separator");
  if (const char *old = std::getenv("LD_LIBRARY_PATH"); old && *old)
    dir += std::string(":") + old;
  setenv("LD_LIBRARY_PATH", dir.c_str(), /*replace=*/1);
}

static llvm::Expected<Outcome> run(ArrayRef<std::string> command,
                                   CheckFlags &check,
                                   runtime::Settings settings) {
  if (llvm::Error error = createSharedFile("").moveInto(settings.failureFile))
    return error;
  llvm::FileRemover remover(settings.failureFile);
  FindingsFile findings(check);
  if (check.isEnabled())
    if (llvm::Error error = findings.prepare(settings))
      return error;
  runtime::exportSettings(settings);

  Outcome outcome;
  if (llvm::Error error = runAndWait(command).moveInto(outcome.status))
    return error;
  uint64_t size = 0;
  outcome.hasFailed = !fs::file_size(settings.failureFile, size) && size != 0;
  if (check.isEnabled())
    if (llvm::Error error = findings.finish())
      return error;
  return outcome;
}

int main(int argc, char **argv) {
  // InitLLVM is left out, as its handlers would change the program's signals.
  Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  // The parser would replace the program's arguments that start with '@' by
  // the contents of files, so it is not shown those.
  std::vector<const char *> words(argv, argv + argc);
  for (const char *&word : words)
    if (word[0] == '@')
      word = "_";
  cl::ParseCommandLineOptions(argc, words.data(),
                              "Runs a CUDA program's kernels on the CPU\n");

  std::string tool =
      fs::getMainExecutable(argv[0], reinterpret_cast<void *>(&findLibraryDir));
  std::string libraryDir = findLibraryDir(path::parent_path(tool));
  if (flags.printLibraryDir) {
    llvm::outs() << libraryDir << "\n";
    return 0;
  }
  if (flags.program.empty())
    fail("name the program to run; see --help");
  std::vector<std::string> command(argv + flags.program.getPosition(),
                                   argv + argc);

  runtime::Settings settings = getSettings(flags);
  settings.toolDir = path::parent_path(tool);
  prependToLibraryPath(libraryDir);
  llvm::Expected<Outcome> outcome = run(command, flags.check, settings);
  if (!outcome)
    fail(toString(outcome.takeError()));
  if (!outcome->hasFailed)
    exitLike(outcome->status);
  // An enclosing ptx-exec must fail too.
  runtime::markRunAsFailed();
  return 1;
}
