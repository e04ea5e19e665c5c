// RUN: not ptx-run %s 2>&1 | FileCheck %s

ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.kernel visible @k() {
    %tid = ptx.sreg "tid.x" : i32
    // CHECK: value-form.mlir:[[#@LINE+1]]:{{.*}} error: the interpreter runs register form, and this is value form
    %next = ptx.add "u32" %tid, 1 : (i32) -> i32
    ptx.end
  }
}
