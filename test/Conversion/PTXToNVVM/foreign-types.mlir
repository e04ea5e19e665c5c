// RUN: ptx-opt %s --emit=nvptx | FileCheck %s

// LLVM has neither of these types, so they cross branches and calls as integers.
// CHECK: .func (.param .b32 func_retval0) widen(
// CHECK: cvt.rn.f16x2.e4m3x2
ptx.module version "8.1" target "sm_89" address_size 64 {
  ptx.func visible @widen(%pair: vector<2xf8E4M3FN>) -> ui32 {
    ptx.fallthrough ^next(%pair : vector<2xf8E4M3FN>)
  ^next(%same: vector<2xf8E4M3FN>):
    %halves = ptx.cvt "rn.f16x2.e4m3x2" %same : (vector<2xf8E4M3FN>) -> i32
    %bits = ptx.mov "u32" %halves : (i32) -> ui32
    ptx.ret with %bits : (ui32)
  }
}
