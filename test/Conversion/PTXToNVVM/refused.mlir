// RUN: ptx-opt %s --convert-ptx-to-nvvm --split-input-file --verify-diagnostics

func.func @hidden_state(%a: i32, %at: !llvm.ptr<6>) {
  // expected-error @below {{cannot lower 'ptx.tcgen05.ld': its results arrive later}}
  %1 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
  return
}

// -----

func.func @address_argument(%at: !ptx.addr<global>) {
  // expected-error @below {{an address must come straight from 'ptx.address'}}
  %0 = ptx.ld "global.u32" %at : (!ptx.addr<global>) -> i32
  return
}

// -----

// expected-error @below {{not whole PTX modules}}
ptx.module version "8.0" target "sm_80" {
}
