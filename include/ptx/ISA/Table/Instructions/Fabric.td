//===- Fabric.td - Fabric -------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Fabric" in {
  def FabricTryGet
      : Instruction<"fabric.try_get", "Starts a read over the fabric">;
  def FabricTryPut
      : Instruction<"fabric.try_put", "Starts a write over the fabric">;
  def FabricTryRed
      : Instruction<"fabric.try_red", "Starts a reduction over the fabric">;
  def FabricTryPullred
      : Instruction<"fabric.try_pullred",
                    "Starts a reducing read over the fabric">;
  def FabricTryAtom
      : Instruction<"fabric.try_atom",
                    "Starts an atomic operation over the fabric">;
  def FabricTryGetAsyncTensor
      : Instruction<"fabric.try_get.async.tensor",
                    "Starts a read of a tensor tile over the fabric">;
  def FabricTryPutAsyncTensor
      : Instruction<"fabric.try_put.async.tensor",
                    "Starts a write of a tensor tile over the fabric">;
  def FabricTryRedAsyncTensor
      : Instruction<"fabric.try_red.async.tensor",
                    "Starts a tensor reduction over the fabric">;
  def FabricSubmit
      : Instruction<"fabric.submit",
                    "Submits the fabric operations started so far">;
  def FabricWait : Instruction<"fabric.wait", "Waits for fabric operations">;
}
