//===- ParsedBody.h - A kernel from a few lines of MLIR ---------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_UNIT_DIALECT_PARSEDBODY_H
#define PTX_TEST_UNIT_DIALECT_PARSEDBODY_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "gmock/gmock.h"

namespace mlir::ptx {

/// A kernel with the values `%at`, `%p`, `%n`, `%x` and `%y`.
struct ParsedBody : testing::Test {
  ParsedBody() { context.loadDialect<PTXDialect>(); }

  void parse(StringRef body, StringRef target = "sm_90a") {
    std::string text =
        ("ptx.module version \"8.6\" target \"" + target +
         "\" address_size 64 {"
         "ptx.kernel @k(%base: i64, %n: i32, %x: f32, %y: f32) {\n"
         "%at = ptx.address %base : i64 -> !ptx.addr<global>\n"
         "%p = ptx.setp \"eq.s32\" %n, 0 : (i32) -> i1\n" +
         body + "\nptx.end }}")
            .str();
    module = parseSourceString<mlir::ModuleOp>(text, &context);
    ASSERT_TRUE(module) << testing::PrintToString(errors);
    module->walk([&](KernelOp only) { kernel = only; });
    n = kernel.getArgument(1);
    x = kernel.getArgument(2);
    y = kernel.getArgument(3);
    p = std::next(kernel.front().begin())->getResult(0);
  }

  /// The last op of this class.
  template <typename OpT>
  OpT find() {
    OpT found;
    kernel.walk([&](OpT op) { found = op; });
    return found;
  }

  /// The text of the module, which must be valid. Arguments keep their names.
  std::string print() {
    EXPECT_TRUE(succeeded(verify(*module)));
    EXPECT_THAT(errors, testing::IsEmpty());
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    for (auto [from, to] : {std::pair("%arg1", "%n"), std::pair("%arg2", "%x"),
                            std::pair("%arg3", "%y")})
      for (size_t at; (at = text.find(from)) != std::string::npos;)
        text.replace(at, std::strlen(from), to);
    return text;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  std::vector<std::string> errors;
  ScopedDiagnosticHandler handler{
      &context, [this](Diagnostic &error) { errors.push_back(error.str()); }};
  OwningOpRef<mlir::ModuleOp> module;
  KernelOp kernel;
  Value p, n, x, y;
};

} // namespace mlir::ptx

#endif // PTX_TEST_UNIT_DIALECT_PARSEDBODY_H
