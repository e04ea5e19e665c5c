// Each op is checked against the header of its own module, also when one thread checks them all.
// RUN: ptx-opt %s --verify-diagnostics --mlir-disable-threading

ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.kernel @k() {
    %mask = ptx.activemask "b32" : () -> i32
    %sum = ptx.redux.sync "add.u32" %mask, %mask : (i32, i32) -> i32
    ptx.end
  }
}

// expected-note @below {{the target is set here}}
ptx.module version "8.0" target "sm_75" address_size 64 {
  ptx.kernel @k() {
    %mask = ptx.activemask "b32" : () -> i32
    // expected-error @below {{needs sm_80}}
    %sum = ptx.redux.sync "add.u32" %mask, %mask : (i32, i32) -> i32
    ptx.end
  }
}
