// RUN: ptx-opt %s --split-input-file %merge | FileCheck %s
// RUN: %stock-opt %s --split-input-file %merge | FileCheck %s

// CHECK-LABEL: @ordinary_ops_merge
// CHECK: ptx.st
// CHECK-NOT: ptx.st
func.func @ordinary_ops_merge(%c: i1, %p: !llvm.ptr<1>, %q: !llvm.ptr<1>) {
  cf.cond_br %c, ^a, ^b
^a:
  ptx.st "global.u32" %p, 1 : (!llvm.ptr<1>)
  return
^b:
  ptx.st "global.u32" %q, 1 : (!llvm.ptr<1>)
  return
}

// -----

ptx.module version "8.0" target "sm_80" address_size 64 {
  // CHECK-LABEL: @registers
  // CHECK-COUNT-2: ptx.st
  ptx.func @registers(%c: !ptx.reg<pred>, %p: !ptx.reg<b64>, %q: !ptx.reg<b64>) {
    ptx.bra ^a if %c else ^b : (!ptx.reg<pred>)
  ^a:
    %0 = ptx.address %p : !ptx.reg<b64> -> !ptx.addr<global>
    ptx.st "global.u32" %0, 1 : (!ptx.addr<global>)
    ptx.end
  ^b:
    %1 = ptx.address %q : !ptx.reg<b64> -> !ptx.addr<global>
    ptx.st "global.u32" %1, 1 : (!ptx.addr<global>)
    ptx.end
  }

  // Each branch is uniform only among the threads of its own arm.
  // CHECK-LABEL: @uniform_branches
  // CHECK-COUNT-2: ptx.bra "uni"
  ptx.func @uniform_branches(%c: i1, %x: i1, %y: i1) {
    ptx.bra ^a if %c else ^b : (i1)
  ^a:
    ptx.bra "uni" ^stop if %x else ^done : (i1)
  ^b:
    ptx.bra "uni" ^stop if %y else ^done : (i1)
  ^stop:
    ptx.trap : ()
    ptx.ret : ()
  ^done:
    ptx.ret : ()
  }

  // A variable cannot become a block argument.
  // CHECK-LABEL: @variables
  // CHECK-COUNT-2: ptx.st
  ptx.func @variables(%c: i1) {
    %x = ptx.var "x" : !ptx.var<shared u32>
    %y = ptx.var "y" : !ptx.var<shared u32>
    %at_x = ptx.address %x : !ptx.var<shared u32> -> !ptx.addr<shared>
    %at_y = ptx.address %y : !ptx.var<shared u32> -> !ptx.addr<shared>
    cf.cond_br %c, ^a, ^b
  ^a:
    ptx.st "u32" %at_x, 1 : (!ptx.addr<shared>)
    cf.br ^done
  ^b:
    ptx.st "u32" %at_y, 1 : (!ptx.addr<shared>)
    cf.br ^done
  ^done:
    ptx.ret : ()
  }
}

// -----

// Calls on the host are none of our business.
// CHECK-LABEL: @host
// CHECK: call @other
// CHECK-NOT: {{call|ptx.identity}}
module attributes {gpu.container_module} {
  func.func private @other(i32)
  func.func @host(%c: i1, %x: i32, %y: i32) {
    cf.cond_br %c, ^a, ^b
  ^a:
    call @other(%x) : (i32) -> ()
    return
  ^b:
    call @other(%y) : (i32) -> ()
    return
  }
  gpu.module @m {
    gpu.func @k() kernel {
      ptx.trap : ()
      gpu.return
    }
  }
}
