//===- Atomic.td - Atomics ------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Atomics" in {
  def Atom
      : Instruction<"atom", "Updates memory atomically, giving the old value">;
  def Red : Instruction<"red", "Updates memory atomically">;
  def RedAsync
      : Instruction<"red.async",
                    "Updates memory atomically and asynchronously">;
}
