// A module's symbols are checked in parallel first. MLIR still explains a fault.
// RUN: ptx-opt %s --verify-diagnostics

ptx.module version "8.0" target "sm_80" address_size 64 {
  // expected-note @below {{see existing symbol definition here}}
  ptx.kernel @k() {
    ptx.end
  }
  // expected-error @below {{redefinition of symbol named 'k'}}
  ptx.kernel @k() {
    ptx.end
  }
}
