// RUN: ptx-opt %s --emit=nvptx | FileCheck %s --check-prefix=INFERRED
// RUN: ptx-opt %s --ptx-retarget='target=sm_107a version=9.4' --emit=nvptx -o %t.ptx
// RUN: FileCheck %s --check-prefix=NEWER-THAN-LLVM < %t.ptx
// RUN: ptx-opt %t.ptx --emit=none
// RUN: not ptx-opt %s --emit=cubin --ptxas=%t.missing 2>&1 | FileCheck %s --check-prefix=NO-PTXAS

// INFERRED: .version 8.0
// INFERRED-NEXT: .target sm_90{{$}}
// NEWER-THAN-LLVM: .version 9.4
// NEWER-THAN-LLVM-NEXT: .target sm_107a
// NO-PTXAS: error: cannot find the assembler {{.*}}; name one with '--ptxas'
gpu.module @m {
  // With LLVM's default layout, this would be two loads of 32 bits.
  // INFERRED: ld.global.b64
  llvm.func @natural_alignment(%at: !llvm.ptr<1>) -> i64 {
    %0 = llvm.load %at : !llvm.ptr<1> -> i64
    llvm.return %0 : i64
  }
  gpu.func @k() kernel {
    %0:2 = ptx.elect.sync -1 : () -> (i32, i1)
    gpu.return
  }
}
