// RUN: ptx-opt %s --convert-ptx-to-nvvm --split-input-file --verify-diagnostics

func.func @past_the_wait(%at: !llvm.ptr<6>) -> i32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %0 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
  // expected-note @below {{this wait completes it}}
  ptx.tcgen05.wait "ld.sync.aligned" : ()
  // expected-note @below {{it is used here}}
  return %0 : i32
}

// -----

func.func @out_of_a_region(%at: !llvm.ptr<6>, %c: i1, %old: i32) -> i32 {
  %0 = scf.if %c -> i32 {
    // expected-error @below {{a result is used after a wait that it does not pass through}}
    %1 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
    scf.yield %1 : i32
  } else {
    scf.yield %old : i32
  }
  // expected-note @below {{this wait completes it}}
  ptx.tcgen05.wait "ld.sync.aligned" : ()
  // expected-note @below {{it is used here}}
  return %0 : i32
}

// -----

module attributes {gpu.container_module} {
  func.func private @helper() {
    // expected-error @below {{it is device code, but the host can call this function}}
    %0 = ptx.global_index x
    return
  }
  func.func @main() {
    call @helper() : () -> ()
    return
  }
}

// -----

func.func @registers() {
  // expected-error @below {{outside a 'ptx.module', only ops in value form can be lowered}}
  %r = ptx.reg "r" : !ptx.reg<b32>
  return
}

// -----

func.func @wait_in_a_region(%at: !llvm.ptr<6>, %c: i1, %out: !llvm.ptr) {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %0 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
  scf.if %c {
    // expected-note @below {{this wait completes it}}
    ptx.tcgen05.wait "ld.sync.aligned" : ()
    // expected-note @below {{it is used here}}
    llvm.store %0, %out : i32, !llvm.ptr
  }
  return
}
