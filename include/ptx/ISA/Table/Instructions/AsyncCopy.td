//===- AsyncCopy.td - Asynchronous copy -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Asynchronous copy" in {
  def CpAsync
      : Instruction<"cp.async", "Starts a copy from global to shared memory">;
  def CpAsyncCommitGroup
      : Instruction<"cp.async.commit_group",
                    "Closes a group of asynchronous copies">;
  def CpAsyncWaitGroup
      : Instruction<"cp.async.wait_group",
                    "Waits for older groups of asynchronous copies">;
  def CpAsyncWaitAll
      : Instruction<"cp.async.wait_all", "Waits for all asynchronous copies">;
  def CpAsyncBulk : Instruction<"cp.async.bulk", "Starts a bulk copy">;
  def CpReduceAsyncBulk
      : Instruction<"cp.reduce.async.bulk", "Starts a bulk reduction">;
  def CpAsyncBulkPrefetch
      : Instruction<"cp.async.bulk.prefetch",
                    "Starts a bulk prefetch into L2">;
  def CpAsyncBulkCommitGroup
      : Instruction<"cp.async.bulk.commit_group",
                    "Closes a group of bulk operations">;
  def CpAsyncBulkWaitGroup
      : Instruction<"cp.async.bulk.wait_group",
                    "Waits for older groups of bulk operations">;
  def ApplypriorityAsyncBulk
      : Instruction<"applypriority.async.bulk",
                    "Sets the eviction priority of a range">;
}
