//===- ptx-differential.cpp - Do passes keep results? ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs random programs, or given files, before and after pass pipelines.
// docs/differential-testing.md describes it.
//
//===----------------------------------------------------------------------===//

#include "Comparison.h"
#include "Generator.h"
#include "Mixed/Runner.h"
#include "Tensor/Generator.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Registration.h"
#include "ptx/Tools/Driver.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::differential;
namespace cl = llvm::cl;

static constexpr StringLiteral usualPipelines[] = {
    "ptx-to-ssa",
    "ptx-to-ssa,cse",
    "ptx-to-ssa,canonicalize",
    "ptx-to-ssa,sccp",
    "ptx-to-ssa,inline",
    "ptx-to-ssa,symbol-dce",
    "ptx-to-ssa,inline,sccp,canonicalize,cse,symbol-dce",
    "ptx-to-ssa,cse,ptx-to-registers,ptx-to-ssa",
    "ptx-to-ssa,mem2reg,sroa,mem2reg,int-range-optimizations",
    "ptx-optimize"};

/// A context never frees its attributes and locations.
constexpr uint64_t programsPerContext = 256;

namespace {
struct Flags {
  cl::OptionCategory category{"ptx-differential options"};
  cl::list<std::string> files{
      cl::Positional, cl::desc("[PTX files to use instead of random programs]"),
      cl::cat(category)};
  cl::opt<uint64_t> seed{"seed",
                         cl::desc("The first program's seed (default 0)"),
                         cl::cat(category)};
  cl::opt<uint64_t> count{"count", cl::desc("How many programs (default 100)"),
                          cl::init(100), cl::cat(category)};
  cl::opt<unsigned> size{"size", cl::desc("Patterns in a kernel (default 20)"),
                         cl::init(20), cl::cat(category)};
  cl::opt<unsigned> threads{
      "threads", cl::desc("Threads that run a file's kernels (default 32)"),
      cl::init(32), cl::cat(category)};
  cl::list<std::string> pipelines{
      "pipeline",
      cl::desc("Passes to run instead of the usual ones; repeatable"),
      cl::value_desc("passes"), cl::cat(category)};
  cl::opt<bool> lower{
      "lower", cl::desc("After the passes, go through LLVM at -O0 and -O3"),
      cl::cat(category)};
  cl::opt<bool> mixed{
      "mixed",
      cl::desc("Use programs that mix ptx ops with upstream's in a gpu.func, "
               "and random passes"),
      cl::cat(category)};
  cl::opt<bool> tensor{
      "tensor", cl::desc("Use programs with pipelines of wgmma and tcgen05"),
      cl::cat(category)};
  cl::opt<std::string> save{
      "save", cl::desc("Write programs that fail, reduced, and their output"),
      cl::value_desc("folder"), cl::cat(category)};
  cl::opt<bool> print{"print",
                      cl::desc("Print the program of --seed, and exit"),
                      cl::cat(category)};
};

/// Wrong on purpose, to show that the comparison notices.
struct InvertGuardsPass : PassWrapper<InvertGuardsPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(InvertGuardsPass)
  StringRef getArgument() const override { return "invert-guards"; }

  void runOnOperation() override {
    getOperation()->walk([&](InstructionOpInterface op) {
      SyntaxAttr syntax = op.getSyntaxAttr();
      if (syntax.getGuard() == Guard::IfFalse && op->getNumSuccessors() == 0)
        op.setSyntaxAttr(SyntaxAttr::get(&getContext(), syntax.getTerms(),
                                         Guard::IfTrue,
                                         syntax.getNumImplicit()));
    });
  }
};

/// Wrong on purpose too: removes the waits for products, in register form.
struct DropWaitsPass : PassWrapper<DropWaitsPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DropWaitsPass)
  StringRef getArgument() const override { return "drop-waits"; }

  void runOnOperation() override {
    getOperation()->walk([](InstructionOpInterface op) {
      if (op.getOpcode() == ISA::Opcode::WgmmaWaitGroup && op->use_empty())
        op->erase();
    });
  }
};

/// Wrong on purpose too: merges blocks as MLIR would if lowered collectives had
/// no identities. One pass does both steps, since folding would restore them.
struct MergeCollectivesPass
    : PassWrapper<MergeCollectivesPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MergeCollectivesPass)
  StringRef getArgument() const override { return "merge-collectives"; }

  void runOnOperation() override {
    getOperation()->walk(
        [](Operation *op) { op->removeDiscardableAttr("ptx.identity"); });
    IRRewriter rewriter(&getContext());
    (void)simplifyRegions(rewriter, getOperation()->getRegions(),
                          /*mergeBlocks=*/true);
  }
};

/// Checks programs in PTX against their own first run.
class Session {
public:
  explicit Session(const Flags &flags);
  LogicalResult run();

private:
  LogicalResult startOver();
  LogicalResult checkSeed(uint64_t seed);
  LogicalResult checkFile(StringRef path);
  /// Reports the first pipeline that changes the original, if one does.
  LogicalResult check(StringRef name, Piece *program);

  const Flags &flags;
  DialectRegistry registry;
  SmallVector<Pipeline> pipelines;
  std::optional<Comparison> comparison;
  uint64_t compared = 0, changed = 0, skipped = 0;
};

/// Checks mixed programs against the model.
class MixedSession {
public:
  explicit MixedSession(const Flags &flags) : flags(flags), runner(registry) {
    registerPTX(registry);
  }
  LogicalResult run();

private:
  LogicalResult checkSeed(uint64_t seed);

  const Flags &flags;
  DialectRegistry registry;
  mixed::Runner runner;
  uint64_t passes = 0, upstreamRoutes = 0, changed = 0, failures = 0;
};
} // namespace

static LogicalResult report(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "ptx-differential") << message << "\n";
  return failure();
}

static Piece generate(const Flags &flags, uint64_t seed) {
  return flags.tensor ? differential::tensor::generateProgram(seed, flags.size)
                      : generateProgram(seed, flags.size);
}

Session::Session(const Flags &flags) : flags(flags) {
  registerPTX(registry);
  SmallVector<StringRef> all(flags.pipelines.begin(), flags.pipelines.end());
  if (all.empty())
    llvm::append_range(
        all, ArrayRef(usualPipelines)
                 .take_front(flags.lower ? 1 : std::size(usualPipelines)));
  for (StringRef passes : all) {
    if (flags.lower)
      pipelines.append({{passes.str(), 0}, {passes.str(), 3}});
    else
      pipelines.push_back({passes.str(), std::nullopt});
  }
}

LogicalResult Session::startOver() {
  comparison.emplace(registry, flags.tensor ? differential::tensor::numThreads
                                            : flags.threads);
  return success(llvm::all_of(pipelines, [&](const Pipeline &pipeline) {
    return succeeded(comparison->addPipeline(pipeline, llvm::errs()));
  }));
}

static LogicalResult save(const Flags &flags, const Twine &fileName,
                          StringRef text) {
  SmallString<128> path(flags.save.getValue());
  llvm::Error error =
      llvm::errorCodeToError(llvm::sys::fs::create_directories(path));
  llvm::sys::path::append(path, fileName);
  if (error || (error = writeFile(path, text)))
    return report("cannot write '" + path + "': " + toString(std::move(error)));
  return success();
}

LogicalResult Session::check(StringRef name, Piece *program) {
  ++compared;
  for (auto [index, pipeline] : llvm::enumerate(pipelines)) {
    std::string title = (name + " after " + pipeline.getName()).str();
    llvm::PrettyStackTraceString onCrash(title.c_str());
    std::optional<Difference> difference = comparison->compare(index);
    if (!difference)
      continue;
    ++changed;
    llvm::outs() << title << ": " << difference->kind << "\n"
                 << difference->details;
    llvm::outs().flush();
    if (flags.save.empty())
      return success();
    StringRef stem = llvm::sys::path::stem(name);
    if (program) {
      program->reduce([&, index = index](StringRef text) {
        if (failed(comparison->setOriginal(text, name)))
          return false;
        std::optional<Difference> smaller = comparison->compare(index);
        if (!smaller || smaller->kind != difference->kind)
          return false;
        difference = smaller;
        return true;
      });
      if (failed(save(flags, stem + ".ptx", program->render())))
        return failure();
    }
    return save(flags, stem + ".output.ptx", difference->output);
  }
  return success();
}

LogicalResult Session::checkSeed(uint64_t seed) {
  std::string name = "seed-" + std::to_string(seed);
  Piece program = generate(flags, seed);
  if (failed(comparison->setOriginal(program.render(), name)))
    return report(name + " does not run:\n" + comparison->getErrors().rtrim());
  return check(name, &program);
}

LogicalResult Session::checkFile(StringRef path) {
  std::string why;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(path, &why);
  if (!file)
    return report(why);
  if (succeeded(comparison->setOriginal(file->getBuffer(), path)))
    return check(path, nullptr);
  ++skipped;
  llvm::outs() << path << " has no kernel that runs\n"
               << comparison->getErrors();
  return success();
}

LogicalResult Session::run() {
  bool hasFiles = !flags.files.empty();
  for (uint64_t index = 0;
       index < (hasFiles ? flags.files.size() : flags.count); ++index)
    if ((index % programsPerContext == 0 && failed(startOver())) ||
        failed(hasFiles ? checkFile(flags.files[index])
                        : checkSeed(flags.seed + index)))
      return failure();
  llvm::outs() << "programs: " << compared
               << ", pipelines: " << pipelines.size()
               << ", skipped: " << skipped << ", changed: " << changed << "\n";
  return success(changed == 0 && compared > 0);
}

LogicalResult MixedSession::checkSeed(uint64_t seed) {
  mixed::Tree tree = mixed::generateTree(seed, flags.size);
  mixed::Route route = mixed::generateRoute(seed);
  if (!flags.pipelines.empty()) {
    route.before.assign(flags.pipelines.begin(), flags.pipelines.end());
    route.after.clear();
  }
  passes += route.before.size() + route.after.size();
  upstreamRoutes += route.isUpstream;
  std::optional<mixed::Finding> finding = runner.check(tree, route);
  if (!finding)
    return success();

  ++(finding->isWrongResult ? changed : failures);
  auto isInteresting = [&] {
    std::optional<mixed::Finding> smaller = runner.check(tree, route);
    if (!smaller || smaller->kind != finding->kind)
      return false;
    finding = smaller;
    return true;
  };
  if (!flags.save.empty()) {
    reduce(route, isInteresting);
    do
      reduce(tree, isInteresting);
    while (reduce(route, isInteresting));
  }
  std::string name = "seed-" + std::to_string(seed);
  std::string title = name + " after " + route.getName() + ": " + finding->kind;
  llvm::outs() << title << "\n" << finding->details;
  llvm::outs().flush();
  return success(
      flags.save.empty() ||
      (succeeded(
           save(flags, name + ".mlir", "// " + title + "\n" + print(tree))) &&
       succeeded(save(flags, name + ".output.ptx", finding->output))));
}

LogicalResult MixedSession::run() {
  if (!flags.files.empty() || flags.lower || flags.tensor)
    return report("--mixed takes no files, --lower or --tensor");
  for (StringRef pipeline : flags.pipelines)
    if (OpPassManager unused; failed(parsePassPipeline(pipeline, unused)))
      return failure();
  llvm::CrashRecoveryContext::Enable();
  for (uint64_t index = 0; index < flags.count; ++index)
    if (failed(checkSeed(flags.seed + index)))
      return failure();
  llvm::outs() << "programs: " << flags.count << ", passes: " << passes
               << ", lowered by upstream's pipeline: " << upstreamRoutes
               << ", failed: " << failures << ", changed: " << changed << "\n";
  return success(failures + changed == 0 && flags.count > 0);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  registerPTXPasses();
  registerUpstreamPasses();
  PassRegistration<DropWaitsPass>();
  PassRegistration<InvertGuardsPass>();
  PassRegistration<MergeCollectivesPass>();
  Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compares runs of PTX before and after passes\n");
  if (flags.print) {
    llvm::outs() << (flags.mixed
                         ? print(mixed::generateTree(flags.seed, flags.size))
                         : generate(flags, flags.seed).render());
    return 0;
  }
  return failed(flags.mixed ? MixedSession(flags).run() : Session(flags).run())
             ? 1
             : 0;
}
