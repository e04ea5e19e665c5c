// RUN: ptx-opt %s --emit=ptx --split-input-file --verify-diagnostics | FileCheck %s

// MLIR lets a symbol be used above its definition; PTX does not.
// CHECK:      .global .u32 cell;
// CHECK-NEXT: .global .u64 pointer = cell;
// CHECK:      .func later();
// CHECK:      .entry k(
// CHECK-NEXT:   .param .u32 [[PARAM:param_.*]]
// CHECK:        .reg .b64 [[SHADOW:pointer_.*]];
// CHECK-NEXT:   ld.global.u64 [[SHADOW]], [pointer];
// CHECK-NEXT:   ld.param.u32 [[SHADOW]], [[[PARAM]]];
// CHECK-NEXT:   call later;
// CHECK:      .func later()
// CHECK-NOT:  .global
ptx.module version "8.0" target "sm_80" {
  ptx.forward_func "gone"()
  ptx.kernel @k(%n: !ptx.var<param u32>) {
    %r = ptx.reg "pointer" : !ptx.reg<b64>
    %pointer = ptx.symbol @pointer : !ptx.var<global u64>
    %at = ptx.address %pointer : !ptx.var<global u64> -> !ptx.addr<global>
    ptx.ld "global.u64" %r, %at : (!ptx.reg<b64>, !ptx.addr<global>)
    %param = ptx.address %n : !ptx.var<param u32> -> !ptx.addr<param>
    ptx.ld "param.u32" %r, %param : (!ptx.reg<b64>, !ptx.addr<param>)
    ptx.call @later : ()
    ptx.end
  }
  ptx.func @later() {
    ptx.ret : ()
  }
  ptx.global @pointer : !ptx.var<global u64> = #ptx.address_of<@cell>
  ptx.global @cell : !ptx.var<global u32>
}

// -----

ptx.module version "8.0" target "sm_80" {
  ptx.kernel @k() {
    %0 = ptx.mov "b32" 1 : () -> i32
    // expected-error @below {{'arith.addi' has no PTX form}}
    %1 = arith.addi %0, %0 : i32
    ptx.end
  }
}

// -----

ptx.module version "8.0" target "sm_80" {
  ptx.global @a : !ptx.var<global u64> = #ptx.address_of<@b>
  // expected-error @below {{initializers refer to each other in a circle}}
  ptx.global @b : !ptx.var<global u64> = #ptx.address_of<@a>
}

// -----

// CHECK: add.s32 r, r, 1;
ptx.module version "8.0" target "sm_80" {
  ptx.kernel @k() {
    %r = ptx.reg "r" : !ptx.reg<b32>
    ptx.unknown "add.s32" %r, %r, 1 : (!ptx.reg<b32>, !ptx.reg<b32>)
    ptx.end
  }
}

// -----

ptx.module version "8.0" target "sm_80" {
  ptx.kernel @k() {
    %r = ptx.reg "r" : !ptx.reg<b32>
    // expected-error @below {{'teleport.2' cannot be written as an instruction}}
    ptx.unknown "teleport.2" %r : (!ptx.reg<b32>)
    // expected-error @below {{'teleport.source_begin' cannot be written}}
    ptx.unknown "teleport.source_begin" %r : (!ptx.reg<b32>)
    // expected-error @below {{this instruction is known, and not valid}}
    ptx.unknown "add.s32" %r : (!ptx.reg<b32>)
    // expected-error @below {{'bra' has no modifier '.far'}}
    ptx.unknown "bra.far" %r : (!ptx.reg<b32>)
    // expected-error @below {{'brx.idx' has no modifier '.far'}}
    ptx.unknown "brx.idx.far" %r : (!ptx.reg<b32>)
    // expected-error @below {{'call' has no modifier '.far'}}
    ptx.unknown "call.far" %r : (!ptx.reg<b32>)
    // expected-error @below {{'ret' has no modifier '.far'}}
    ptx.unknown "ret.far" %r : (!ptx.reg<b32>)
    ptx.end
  }
}

// -----

// expected-error @below {{export needs exactly one 'ptx.module'; found 0}}
module {}
