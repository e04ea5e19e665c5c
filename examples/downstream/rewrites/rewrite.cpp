//===- rewrite.cpp - Runs three rewrites on a PTX file --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `rewrite FILE` prints the file after three patterns, written in C++, DRR and
// PDLL. docs/tutorial.md explains them.
//
//===----------------------------------------------------------------------===//

#include "FuseMultiplyAdd.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "ptx/Dialect/PTX/IR/PatternSupport.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace {
#include "Reciprocal.h.inc"
#include "StreamLoads.h.inc"
} // namespace

static LogicalResult rewrite(ModuleOp module) {
  // Patterns follow values, and an imported module has only registers.
  for (ptx::ModuleOp imported : module.getOps<ptx::ModuleOp>())
    if (failed(ptx::convertToSSA(imported)))
      return failure();

  MLIRContext *context = module.getContext();
  context->loadDialect<pdl::PDLDialect, pdl_interp::PDLInterpDialect>();
  RewritePatternSet patterns(context);
  patterns.add<ptx::FuseMultiplyAdd>(context);
  populateWithGenerated(patterns);
  populateGeneratedPDLLPatterns(patterns);
  if (failed(applyPatternsGreedily(module, std::move(patterns))))
    return module.emitError("the patterns did not come to an end");
  return verify(module);
}

int main(int argc, char **argv) {
  cl::opt<std::string> fileName(cl::Positional, cl::Required,
                                cl::desc("<PTX file>"));
  cl::ParseCommandLineOptions(argc, argv);

  llvm::SourceMgr sources;
  std::string error;
  if (auto file = openInputFile(fileName, &error)) {
    sources.AddNewSourceBuffer(std::move(file), llvm::SMLoc());
  } else {
    llvm::errs() << error << '\n';
    return 1;
  }
  MLIRContext context;
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module = ptx::importPTX(sources, &context);
  return !module || failed(rewrite(*module)) ||
         failed(ptx::exportPTX(*module, llvm::outs()));
}
