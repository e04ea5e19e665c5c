//===- Multimem.td - Multimem ---------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Multimem" in {
  def MultimemLdReduce
      : Instruction<"multimem.ld_reduce",
                    "Loads all copies of a location and reduces them">;
  def MultimemSt
      : Instruction<"multimem.st", "Stores to all copies of a location">;
  def MultimemRed
      : Instruction<"multimem.red", "Reduces into all copies of a location">;
  def MultimemStAsync
      : Instruction<"multimem.st.async",
                    "Stores asynchronously to all copies of a location">;
  def MultimemRedAsync
      : Instruction<"multimem.red.async",
                    "Reduces asynchronously into all copies of a location">;
  def MultimemCpAsyncBulk
      : Instruction<"multimem.cp.async.bulk",
                    "Starts a bulk copy to all copies of a range">;
  def MultimemCpReduceAsyncBulk
      : Instruction<"multimem.cp.reduce.async.bulk",
                    "Starts a bulk reduction into all copies of a range">;
}
