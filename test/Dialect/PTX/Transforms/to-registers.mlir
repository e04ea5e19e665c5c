// RUN: ptx-opt %s --emit=ptx -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: ptx-opt %s --ptx-to-registers | ptx-opt --emit=ptx | cmp - %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90a -c %t.ptx -o %t.cubin %}

ptx.module version "8.3" target "sm_90a" address_size 64 {
  // A counter and its next value share a register, and constants are literals.
  // CHECK-LABEL: .func (.reg .b32 count_retval_0) count(
  // CHECK: mov.b32 [[I:%r[0-9]+]], 0;
  // CHECK-NEXT: [[HEAD:.*]]:
  // CHECK-NEXT: add.u32 [[I]], [[I]], 3;
  // CHECK-NEXT: setp
  // CHECK-NEXT: bra [[HEAD]];
  ptx.func visible @count(%n: i32) -> i32 {
    %zero = ptx.constant 0 : i32
    %step = arith.constant 3 : i32
    ptx.fallthrough ^head(%zero : i32)
  ^head(%i: i32):
    %next = ptx.add "u32" %i, %step : (i32, i32) -> i32
    %more = ptx.setp "lt.u32" %next, %n : (i32, i32) -> i1
    ptx.bra ^head(%next : i32) if %more else ^done : (i1)
  ^done:
    ptx.ret with %next : (i32)
  }

  // The copies are on the edge, where they cannot spoil what the exit reads.
  // CHECK-LABEL: swap(
  // CHECK: @!{{.*}} bra [[DONE:.*]];
  // CHECK-NEXT: .reg .b32 [[SPARE:.*]];
  // CHECK-NEXT: mov.b32 [[SPARE]], [[A:.*]];
  // CHECK-NEXT: mov.b32 [[A]], [[B:.*]];
  // CHECK-NEXT: mov.b32 [[B]], [[SPARE]];
  // CHECK-NEXT: bra
  // CHECK-NEXT: [[DONE]]:
  ptx.func visible @swap(%x: i32, %y: i32) -> i32 {
    ptx.fallthrough ^head(%x, %y : i32, i32)
  ^head(%a: i32, %b: i32):
    %time = ptx.sreg "clock" : i32
    %more = ptx.setp "lt.u32" %time, %a : (i32, i32) -> i1
    ptx.bra ^head(%b, %a : i32, i32) if %more else ^done : (i1)
  ^done:
    ptx.ret with %b : (i32)
  }

  // CHECK-LABEL: still_needed(
  // CHECK: mov.b32 [[X:.*]], still_needed_param_0;
  // CHECK: mov.b32 [[Y:.*]], [[X]];
  // CHECK-NEXT: not.b32 [[Y]], [[Y]];
  // CHECK-NEXT: xor.b32 {{.*}}, [[X]], [[Y]];
  ptx.func visible @still_needed(%x: i32, %p: i1) -> i32 {
    %y = ptx.not "b32" %x if %p else %x : (i32, i1, i32) -> i32
    %z = ptx.xor "b32" %x, %y : (i32, i32) -> i32
    ptx.ret with %z : (i32)
  }

  // The second chain overwrites the flag of the first, which is saved.
  // CHECK-LABEL: interleaved(
  // CHECK: add.cc.u32
  // CHECK-NEXT: addc.u32 [[SAVED:.*]], 0, 0;
  // CHECK-NEXT: setp.ne.u32 [[FLAG:.*]], [[SAVED]], 0;
  // CHECK-NEXT: sub.cc.u32
  // CHECK-NEXT: subc.u32
  // CHECK-NEXT: selp.u32 [[AGAIN:.*]], 1, 0, [[FLAG]];
  // CHECK-NEXT: add.cc.u32 {{.*}}, [[AGAIN]], -1;
  // CHECK-NEXT: addc.u32
  ptx.func visible @interleaved(%a: i32) -> i32 {
    %0, %carry = ptx.add.cc "u32" %a, 1 : (i32) -> (i32, i1)
    %1, %borrow = ptx.sub.cc "u32" %a, 2 : (i32) -> (i32, i1)
    %2 = ptx.subc "u32" %0, %1 with %borrow : (i32, i32, i1) -> i32
    %3 = ptx.addc "u32" %2, 0 with %carry : (i32, i1) -> i32
    ptx.ret with %3 : (i32)
  }

  // ptxas wants the caller's position before the first one inlined there.
  // CHECK-LABEL: .entry positions(
  // CHECK-NEXT: .param .u64 positions_param_0
  // CHECK: .loc 1 20 1
  // CHECK-NEXT: .loc 1 3 1, function_name name, inlined_at 1 20 1
  // CHECK-NEXT: st.global.f32 [%rd1], 0f3F000000;
  ptx.kernel visible @positions(%out: !llvm.ptr<1>) {
    %half = ptx.constant 0.5 : f32
    ptx.loc [1, 3, 1] function_name "name" inlined_at [1, 20, 1]
    ptx.st "global.f32" %out, %half : (!llvm.ptr<1>, f32)
    ptx.end
  }
  ptx.file 1 "source.cu"

  // CHECK-LABEL: .debug_str
  // CHECK: .b64 positions
  // CHECK-NEXT: .b64 0
  ptx.section ".debug_str" {
    ptx.label "name"
    ptx.data 8 [102, 0]
    ptx.data_ref 64 "positions"
    ptx.data_ref 64 "erased"
  }
}
