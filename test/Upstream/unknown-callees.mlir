// An unknown function may hold a barrier, so LLVM must not copy its call into
// the paths on either side of the repeated condition.
// RUN: ptx-opt %s --emit=nvptx | FileCheck %s --implicit-check-not='{{call(.uni)? }}'
// RUN: %stock-opt %s %to-isa | %isa | FileCheck %s --implicit-check-not='{{call(.uni)? }}'
// CHECK: .entry declared
// CHECK: call.uni wait_for_all
// CHECK: .entry wrapped
// CHECK: call.uni wait_for_all
// CHECK: .entry indirect
// CHECK: call %rd

module attributes {gpu.container_module} {
gpu.module @m {
  llvm.func @wait_for_all()
  llvm.func internal @wrapper() {
    llvm.call @wait_for_all() : () -> ()
    llvm.return
  }
  gpu.func @declared(%p: !llvm.ptr<1>, %c: i1) kernel {
    scf.if %c {
      ptx.st "global.u32" %p, 1 : (!llvm.ptr<1>)
    }
    llvm.call @wait_for_all() : () -> ()
    scf.if %c {
      ptx.st "global.u32" %p, 2 : (!llvm.ptr<1>)
    }
    gpu.return
  }
  gpu.func @wrapped(%p: !llvm.ptr<1>, %c: i1) kernel {
    scf.if %c {
      ptx.st "global.u32" %p, 1 : (!llvm.ptr<1>)
    }
    llvm.call @wrapper() : () -> ()
    scf.if %c {
      ptx.st "global.u32" %p, 2 : (!llvm.ptr<1>)
    }
    gpu.return
  }
  gpu.func @indirect(%p: !llvm.ptr<1>, %c: i1, %f: !llvm.ptr) kernel {
    scf.if %c {
      ptx.st "global.u32" %p, 1 : (!llvm.ptr<1>)
    }
    llvm.call %f() : !llvm.ptr, () -> ()
    scf.if %c {
      ptx.st "global.u32" %p, 2 : (!llvm.ptr<1>)
    }
    gpu.return
  }
}
}
