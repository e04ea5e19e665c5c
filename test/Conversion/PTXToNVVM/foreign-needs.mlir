// RUN: ptx-opt %s --split-input-file --verify-diagnostics --ptx-lower-to-nvvm | FileCheck %s

// CHECK-LABEL: @intrinsic [#nvvm.target<chip = "sm_90", features = "+ptx80">]
// CHECK-SAME: ptx.version = "8.0"
gpu.module @intrinsic [#nvvm.target<chip = "sm_90">] {
  llvm.func @f() -> i1 {
    %0 = nvvm.elect.sync -> i1
    llvm.return %0 : i1
  }
}

// -----

// CHECK-LABEL: @assembly attributes {ptx.target = "sm_80", ptx.version = "7.0"}
gpu.module @assembly {
  llvm.func @f(%x: i32) -> i32 {
    %0 = llvm.inline_asm "redux.sync.add.s32 $0, $1, $2;", "=r,0,r" %x, %x : (i32, i32) -> i32
    llvm.return %0 : i32
  }
}

// CHECK-LABEL: @inline_ptx attributes {ptx.target = "sm_75", ptx.version = "7.0"}
gpu.module @inline_ptx {
  llvm.func @f(%x: f32) -> f32 {
    %0 = nvvm.inline_ptx "tanh.approx.f32 {$w0}, {$r0};" ro(%x : f32) -> f32
    llvm.return %0 : f32
  }
}

// CHECK-LABEL: @one_chip attributes {ptx.target = "sm_90a", ptx.version = "8.0"}
gpu.module @one_chip {
  llvm.func @f() {
    nvvm.wgmma.fence.aligned
    llvm.return
  }
}

// CHECK-LABEL: @gpu_op attributes {ptx.target = "sm_90", ptx.version = "7.8"}
gpu.module @gpu_op {
  func.func @f() -> index {
    %0 = gpu.cluster_id x
    return %0 : index
  }
}

// CHECK-LABEL: @scope attributes {ptx.target = "sm_90", ptx.version = "7.8"}
gpu.module @scope {
  llvm.func @f() {
    llvm.fence syncscope("cluster") seq_cst
    llvm.return
  }
}

// CHECK-LABEL: @directive attributes {ptx.target = "sm_90", ptx.version = "7.8"}
gpu.module @directive {
  llvm.func @k() attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>} {
    llvm.return
  }
}

// CHECK-LABEL: @stack attributes {ptx.target = "sm_75", ptx.version = "7.3"}
gpu.module @stack {
  llvm.func @f(%n: i64) -> !llvm.ptr {
    %0 = llvm.alloca %n x i8 : (i64) -> !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
}

// PTX has had this instruction for longer than LLVM admits.
// CHECK-LABEL: @llvm_is_stricter attributes {ptx.target = "sm_90", ptx.version = "8.0"}
gpu.module @llvm_is_stricter {
  llvm.func @f(%at: !llvm.ptr<1>) {
    nvvm.prefetch level = L2, %at : !llvm.ptr<1>
    llvm.return
  }
}

// -----

// CHECK-LABEL: @each_target
// CHECK-SAME: <chip = "sm_80", features = "+ptx74">, #nvvm.target<chip = "sm_90", features = "+ptx78">
// CHECK-SAME: <chip = "sm_86", features = "+ptx81">
gpu.module @each_target [#nvvm.target<chip = "sm_80", features = "+ptx60">,
    #nvvm.target<chip = "sm_90">, #nvvm.target<chip = "sm_86", features = "+ptx81">] {
  func.func @f(%at: !llvm.ptr<1>) -> f32 {
    %0 = ptx.ld "global.L1::evict_last.f32" %at : (!llvm.ptr<1>) -> f32
    return %0 : f32
  }
}

// CHECK-LABEL: @newer_than_llvm
// CHECK-SAME: features = "+ptx90"
// CHECK-SAME: ptx.version = "9.2"
gpu.module @newer_than_llvm [#nvvm.target<chip = "sm_120f">] {
  func.func @f(%x: i32) -> i32 {
    %0 = ptx.add "u8x4" %x, %x : (i32, i32) -> i32
    return %0 : i32
  }
}

// -----

gpu.module @old_version [#nvvm.target<chip = "sm_90", features = "+ptx78">] {
  llvm.func @f() -> i1 {
    // expected-error@+1 {{'elect.sync' needs PTX 8.0; this module has PTX 7.8}}
    %0 = nvvm.elect.sync -> i1
    llvm.return %0 : i1
  }
}

// -----

gpu.module @old_second_target [#nvvm.target<chip = "sm_80">, #nvvm.target<chip = "sm_75">] {
  func.func @f(%x: i32) -> i32 {
    // expected-error@+1 {{'redux.sync.add.u32' needs a target such as sm_80; this module targets sm_75}}
    %0 = ptx.redux.sync "add.u32" %x, -1 : (i32) -> i32
    return %0 : i32
  }
}

// -----

gpu.module @from_nvgpu [#nvvm.target<chip = "sm_75">] {
  func.func @f() {
    // expected-error@+1 {{'cp.async.commit_group' needs a target such as sm_80}}
    %0 = nvgpu.device_async_create_group
    return
  }
}

// MLIR 21 spells 'nvvm.inline_ptx' differently.
// REQUIRES: mlir22
