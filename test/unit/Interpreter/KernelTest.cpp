//===- KernelTest.cpp - Tests of the interpreter's C++ API ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Kernel.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;

/// Counts to `n`, and then adds that and a module's variable to `*out`.
constexpr StringLiteral counter = R"(.version 8.0
.target sm_80
.address_size 64
.global .u32 bonus = 100;
.entry count(.param .u64 out, .param .u32 n) {
  .reg .u32 i, limit, old;
  .reg .u64 p;
  .reg .pred more;
  ld.param.u64 p, [out];
  ld.param.u32 limit, [n];
  mov.u32 i, 0;
again:
  add.u32 i, i, 1;
  setp.lt.u32 more, i, limit;
  @more bra again;
  atom.global.exch.b32 old, [bonus], 0;
  add.u32 i, i, old;
  red.global.add.u32 [p], i;
}
)";

namespace {
class KernelTest : public testing::Test {
protected:
  /// The module is gone before the kernel runs.
  FailureOr<Kernel> load() {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(counter),
                               SMLoc());
    OwningOpRef<ModuleOp> module = ptx::importPTX(sources, &context);
    if (!module)
      return failure();
    return Kernel::load(*module);
  }

  FailureOr<Progress> launch(uint32_t n) {
    return kernel->launch(options,
                          {Argument::getBuffer(out),
                           Argument::getScalar(Argument::Kind::Integer, n, 4)});
  }

  void SetUp() override { ASSERT_TRUE(succeeded(kernel)) << error; }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  std::string error;
  ScopedDiagnosticHandler handler{&context, [this](Diagnostic &diagnostic) {
                                    error = diagnostic.str();
                                    return success();
                                  }};
  FailureOr<Kernel> kernel = load();
  LaunchOptions options;
  std::vector<uint8_t> out = {0, 0, 0, 0};
};
} // namespace

TEST_F(KernelTest, EachLaunchStartsAfresh) {
  EXPECT_EQ(kernel->getSignature(), "count(.u64 out, .u32 n)");
  options.block = {2, 1, 1};
  FailureOr<Progress> done = launch(5);
  ASSERT_TRUE(succeeded(done));
  EXPECT_EQ(done->threadInstructions, 2U * (3 + 5 * 3 + 3));
  EXPECT_EQ(out[0], 110);
  ASSERT_TRUE(succeeded(launch(5)));
  EXPECT_EQ(out[0], 220);
}

TEST_F(KernelTest, ProgressCanCancel) {
  unsigned reports = 0;
  options.onProgress = [&](const Progress &) { return ++reports < 3; };
  EXPECT_TRUE(failed(launch(1U << 30)));
  EXPECT_EQ(reports, 3U);
  EXPECT_EQ(error, "the run was cancelled");
}

TEST_F(KernelTest, StaysInsideTheBuffer) {
  out.resize(3);
  EXPECT_TRUE(failed(launch(1)));
  EXPECT_TRUE(
      StringRef(error).contains("out-of-bounds global write of 4 bytes"));
}
