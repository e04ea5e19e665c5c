// Stored MLIR with a pragma that its module cannot have opens, but gives no PTX.
// RUN: ptx-opt %s --split-input-file -o /dev/null
// RUN: ptx-opt %s --split-input-file --verify-diagnostics --emit=ptx | FileCheck %s

ptx.module version "7.3" target "sm_75" address_size 64 {
  ptx.kernel @k() {
    // expected-error @below {{the pragma 'used_bytes_mask' needs PTX 8.3}}
    ptx.pragma ["used_bytes_mask 0xf"]
    ptx.ret : ()
  }
}

// -----

ptx.module version "9.0" target "sm_75" address_size 64 {
  // expected-error @below {{the pragma 'frequency' must stand in the body of a function}}
  ptx.pragma ["frequency 3"]
}

// -----

ptx.module version "9.0" target "sm_75" address_size 64 {
  // expected-error @below {{the pragma 'frequency' must stand in the body of a function}}
  ptx.kernel @k() pragma("frequency 3") {
    ptx.ret : ()
  }
}

// -----

// CHECK: .pragma "enable_smem_spilling";
ptx.module version "9.0" target "sm_75" address_size 64 {
  ptx.kernel @k() {
    ptx.pragma ["enable_smem_spilling"]
    ptx.ret : ()
  }
}
