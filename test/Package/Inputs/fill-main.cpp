//===- fill-main.cpp - Calls the example of docs/interpreter.md -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Import.h"

llvm::LogicalResult fill(mlir::Operation *module,
                         llvm::MutableArrayRef<uint8_t> out);

static constexpr char text[] = R"(
.version 8.0
.target sm_80
.address_size 64
.entry fill(.param .u64 out, .param .u32 value) {
  .reg .b32 r;
  .reg .b64 at;
  ld.param.u64 at, [out];
  mov.u32 r, %tid.x;
  mad.wide.u32 at, r, 4, at;
  ld.param.u32 r, [value];
  st.u32 [at], r;
})";

int main() {
  mlir::MLIRContext context;
  auto module = mlir::ptx::importPTX(text, "fill.ptx", &context);
  std::vector<uint8_t> out(1024);
  if (!module || failed(fill(*module, out)))
    return 1;
  llvm::outs() << llvm::count(out, 7) << " sevens\n";
}
