// RUN: ptx-opt %s --emit=nvptx -O0 | FileCheck %s --implicit-check-not=activemask

// A block that cannot be reached goes, whatever it holds.
// CHECK: .entry k
// CHECK: st.global.u32

gpu.module @m {
  func.func private @helper() {
    return
  }
  gpu.func @k(%out: !llvm.ptr<1>, %n: i32, %c: i1) kernel {
    cf.br ^end(%n : i32)
  ^unreachable:
    %mask = ptx.activemask "b32" : () -> i32
    %sum = arith.addi %mask, %n : i32
    scf.if %c {
      func.call @helper() : () -> ()
    }
    cf.cond_br %c, ^unreachable, ^end(%sum : i32)
  ^end(%value: i32):
    ptx.st "global.u32" %out, %value : (!llvm.ptr<1>, i32)
    gpu.return
  }
}
