//===- polynomial.cpp - A compiler from polynomials to PTX ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `polynomial 2 3 5` prints a kernel that sets values[x] to 2x^2 + 3x + 5 for
// each x below `count`, in 32-bit arithmetic.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Diagnostics.h"
#include "ptx/Dialect/PTX/IR/Builder.h"
#include "ptx/Target/PTX/Export.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;

static LogicalResult buildKernel(ptx::ModuleOp module,
                                 ArrayRef<unsigned> coefficients) {
  ptx::PTXBuilder b(module);
  b.kernel("polynomial",
           {{b.getI64Type(), "values"}, {b.getI32Type(), "count"}});

  Value block = b.sreg("ctaid.x");
  Value blockSize = b.sreg("ntid.x");
  Value x = b("mad.lo.u32")(block, blockSize, b.sreg("tid.x"));
  Value y = b("mov.u32")(coefficients.front());
  for (unsigned coefficient : coefficients.drop_front())
    y = b("mad.lo.u32")(y, x, coefficient);

  Value values = b("cvta.to.global.u64")(b.argument(0));
  Value at = b("mad.wide.u32")(x, sizeof(uint32_t), values);
  Value inside = b("setp.lt.u32")(x, b.argument(1));
  b("st.global.u32").when(inside)(b.address(at), y);
  return b.status();
}

int main(int argc, char **argv) {
  cl::list<unsigned> coefficients(
      cl::Positional, cl::OneOrMore,
      cl::desc("<coefficients, highest power first>"));
  cl::ParseCommandLineOptions(argc, argv);

  MLIRContext context;
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ptx::ModuleOp> module =
      ptx::createModule(UnknownLoc::get(&context), "8.0", "sm_80");
  return !module || failed(buildKernel(*module, coefficients)) ||
         failed(ptx::exportPTX(*module, llvm::outs()));
}
