// RUN: ptx-opt %s --convert-ptx-to-nvvm --split-input-file --verify-diagnostics | FileCheck %s
// RUN: ptx-opt %s --convert-to-llvm --split-input-file --verify-diagnostics=only-expected \
// RUN:   | FileCheck %s

// The four registers of A stay reserved until the wait.
// CHECK-LABEL: @reserved
// CHECK: "wgmma.mma_async{{.*}} {$0, $1, $2, $3}, {$8, $9, $10, $11}, $12,
// CHECK-SAME: "=f,=f,=f,=f,0,1,2,3,r,r,r,r,l,~{memory}"
// CHECK: "wgmma.wait_group.sync.aligned 0;", "=f,=f,=f,=f,0,1,2,3,~{memory}"
// CHECK: llvm.inline_asm has_side_effects{{.*}} "", "r,r,r,r"
func.func @reserved(%d: vector<4xf32>, %a: vector<8xf16>, %b: i64) -> vector<4xf32> {
  %s = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f32.f16.f16" %d, %a, %b, 1, 1, 1, 0
      : (vector<4xf32>, vector<8xf16>, i64) -> vector<4xf32>
  ptx.wgmma.commit_group "sync.aligned" : ()
  %w = ptx.wgmma.wait_group "sync.aligned" 0 with %s : (vector<4xf32>) -> vector<4xf32>
  return %w : vector<4xf32>
}

// -----

func.func @bypassed(%at: !llvm.ptr<6>) -> f32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %v = ptx.tcgen05.ld "sync.aligned.32x32b.x8.b32" %at : (!llvm.ptr<6>) -> vector<8xf32>
  // expected-note @below {{this wait completes it}}
  ptx.tcgen05.wait "ld.sync.aligned" : ()
  // expected-note @below {{it is used here}}
  %x = vector.extract %v[3] : f32 from vector<8xf32>
  return %x : f32
}

// -----

// The parts of a result are in flight too.
func.func @bypassed_part(%at: !llvm.ptr<6>) -> f32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %v = ptx.tcgen05.ld "sync.aligned.32x32b.x2.b32" %at : (!llvm.ptr<6>) -> vector<2xf32>
  %e:2 = ptx.unpack %v : vector<2xf32> -> f32
  // expected-note @below {{this wait completes it}}
  %w = ptx.tcgen05.wait "ld.sync.aligned" with %e#0 : (f32) -> f32
  // expected-note @below {{it is used here}}
  %sum = arith.addf %w, %e#1 : f32
  return %sum : f32
}
