// What the author declared stays in force.
// RUN: ptx-opt %s --ptx-raise-asm --canonicalize --cse | FileCheck %s --implicit-check-not=inline_asm
// RUN: ptx-opt %s --ptx-raise-asm --ptx-optimize --int-range-optimizations | FileCheck %s
// RUN: ptx-opt %s --ptx-raise-asm --canonicalize --cse --emit=llvm | FileCheck %s --check-prefix=LLVM

// CHECK-LABEL:   @volatile(
// CHECK-COUNT-2: ptx.add "u32" {{.*}}ptx.volatile
// CHECK-COUNT-2: ptx.ld "global.u32" {{.*}}ptx.volatile
// LLVM-LABEL:    @volatile(
// LLVM-COUNT-2:  asm sideeffect "add.u32
// LLVM-COUNT-2:  asm sideeffect "ld.global.u32
llvm.func @volatile(%p: i64) {
  %0 = llvm.inline_asm has_side_effects "add.u32 $0, 1, 2;", "=r" : () -> i32
  %1 = llvm.inline_asm has_side_effects "add.u32 $0, 1, 2;", "=r" : () -> i32
  %2 = llvm.inline_asm has_side_effects "ld.global.u32 $0, [$1];", "=r,l" %p : (i64) -> i32
  %3 = llvm.inline_asm has_side_effects "ld.global.u32 $0, [$1];", "=r,l" %p : (i64) -> i32
  llvm.return
}

// CHECK-LABEL: @opaque(
// CHECK-NEXT:  %[[SUM:.*]] = ptx.add
// CHECK-NEXT:  llvm.return %[[SUM]]
llvm.func @opaque() -> i32 {
  %0 = llvm.inline_asm has_side_effects "add.u32 $0, 1, 2;", "=r" : () -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @delay(
// CHECK:       ptx.sub {{.*}}ptx.volatile
// LLVM-LABEL:  @delay(
// LLVM:        asm sideeffect "sub.u32
llvm.func @delay(%n: i32) {
  %0 = llvm.inline_asm has_side_effects "{ .reg .pred p; L: sub.u32 $0, $0, 1; setp.ne.u32 p, $0, 0; @p bra L; membar.gl; }", "=r,0" %n : (i32) -> i32
  llvm.return
}

// CHECK-LABEL: @clobber(
// CHECK:       ptx.mov {{.*}}ptx.clobber
// CHECK:       ptx.mov "u32" sreg("clock") attributes {ptx.clobber}
// LLVM-LABEL:  @clobber(
// LLVM:        store i32 1
// LLVM:        asm sideeffect "", "{{.*}}~{memory}"
// LLVM:        store i32 2
// LLVM:        asm sideeffect "mov.u32 $0, %clock;", "=r,~{memory}"
llvm.func @clobber(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.store %one, %p : i32, !llvm.ptr
  llvm.inline_asm has_side_effects "", "~{memory}" : () -> ()
  llvm.store %two, %p : i32, !llvm.ptr
  %0 = llvm.inline_asm has_side_effects "mov.u32 $0, %clock;", "=r,~{memory}" : () -> i32
  llvm.store %one, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @tied(
// CHECK-NEXT:  %[[AFTER:.*]] = ptx.wgmma.wait_group "sync.aligned" 0 with %arg0
// CHECK-NEXT:  llvm.return %[[AFTER]]
// LLVM:        "wgmma.wait_group.sync.aligned 0;", "=f,0,~{memory}"
llvm.func @tied(%x: f32) -> f32 {
  %0 = llvm.inline_asm has_side_effects "// waits for $0\n wgmma.wait_group.sync.aligned 0;", "=f,0" %x : (f32) -> f32
  llvm.return %0 : f32
}

// An empty statement after the wait holds the result in place, as in CUTLASS.
// CHECK-LABEL: @untied(
// CHECK:       %[[D:.*]]:4 = ptx.wgmma.mma_async
// CHECK:       %[[WAITED:.*]] = ptx.wgmma.wait_group "sync.aligned" 0 with %[[D]]#0
// CHECK-NEXT:  %[[HELD:.*]] = ptx.mov "b32" %[[WAITED]] attributes {ptx.clobber}
// CHECK-NEXT:  llvm.return %[[HELD]]
// LLVM-LABEL:  @untied(
// LLVM:        asm sideeffect "", "=f,0,~{memory}"
llvm.func @untied(%a: i64) -> f32 {
  %d = llvm.inline_asm has_side_effects "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {$0, $1, $2, $3}, $4, $4, 0, 1, 1, 0, 0;", "=f,=f,=f,=f,l" %a : (i64) -> !llvm.struct<(f32, f32, f32, f32)>
  %d0 = llvm.extractvalue %d[0] : !llvm.struct<(f32, f32, f32, f32)>
  llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
  llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
  %held = llvm.inline_asm has_side_effects "", "=f,0,~{memory}" %d0 : (f32) -> f32
  llvm.return %held : f32
}
