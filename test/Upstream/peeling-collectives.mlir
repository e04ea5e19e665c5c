// RUN: ptx-opt %s --scf-for-loop-peeling=skip-partial=false | FileCheck %s --implicit-check-not=peeled

gpu.module @m {
  // In a peeled round, `activemask` would miss the lanes that have more rounds.
  // CHECK-LABEL: @varying
  // CHECK:       ptx.activemask
  // CHECK-NOT:   ptx.activemask
  gpu.func @varying(%out: !llvm.ptr<1>) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %n = gpu.thread_id x
    scf.for %i = %c0 to %n step %c4 {
      %mask = ptx.activemask "b32" : () -> i32
      ptx.red "global.or.b32" %out, %mask : (!llvm.ptr<1>, i32)
    }
    gpu.return
  }

  // CHECK-LABEL:   @plain
  // CHECK-COUNT-2: ptx.red
  gpu.func @plain(%out: !llvm.ptr<1>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %n = gpu.thread_id x
    scf.for %i = %c0 to %n step %c4 {
      ptx.red "global.or.b32" %out, %x : (!llvm.ptr<1>, i32)
    }
    gpu.return
  }
}
