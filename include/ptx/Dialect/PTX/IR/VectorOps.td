//===- VectorOps.td - Vectors and their parts --------------*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A part of CompositeOps.td. These ops only name registers in another way, so
// they stand for no instruction, and `--ptx-expand` leaves them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_VECTOROPS_TD
#define PTX_DIALECT_PTX_IR_VECTOROPS_TD

def PTX_PackOp : PTX_Op<"pack", [Pure]> {
  let summary = "Makes a vector of its parts";
  let description = [{
    The parts are elements, or shorter vectors that one register holds, in
    row-major order. None may cross the end of a row.

    ```mlir
    %a = ptx.pack %a0, %a1, %a2, %a3 : vector<2xf16> -> vector<8xf16>
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$parts);
  let results = (outs AnyFixedVectorOfNonZeroRank:$vector);
  let hasCanonicalizeMethod = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def PTX_UnpackOp : PTX_Op<"unpack", [Pure]> {
  let summary = "Gives the parts of a vector";
  let description = [{
    It is the inverse of `ptx.pack`.

    ```mlir
    %rows:16 = ptx.unpack %sums : vector<64xf32> -> vector<4xf32>
    ```
  }];
  let arguments = (ins AnyFixedVectorOfNonZeroRank:$vector);
  let results = (outs Variadic<AnyType>:$parts);
  let builders = [OpBuilder<(ins "Value":$vector, "unsigned":$numParts)>];
  let hasCanonicalizeMethod = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

#endif // PTX_DIALECT_PTX_IR_VECTOROPS_TD
