// RUN: ptx-opt %s --ptx-eliminate-loads --allow-unregistered-dialect | FileCheck %s --implicit-check-not=ptx.ld

!any = !llvm.ptr
!global = !llvm.ptr<1>
!shared = !llvm.ptr<3>

// CHECK-LABEL: @other_space
// CHECK: %[[A:.*]] = ptx.ld
// CHECK: return %[[A]], %[[A]]
func.func @other_space(%g: !global, %s: !shared) -> (f32, f32) {
  %a = ptx.ld "global.f32" %g : (!global) -> f32
  ptx.st "shared.f32" %s, %a : (!shared, f32)
  llvm.store %a, %s : f32, !shared
  %b = ptx.ld "global.f32" %g : (!global) -> f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: @overlapping_spaces
// CHECK-COUNT-5: ptx.ld
func.func @overlapping_spaces(%s: !shared, %t: !shared, %any: !any, %cluster: !llvm.ptr<7>, %m: memref<i32, 3>) {
  %0 = ptx.ld "shared.u32" %s : (!shared) -> i32
  ptx.st "shared.u32" %t, 1 : (!shared)
  %1 = ptx.ld "shared.u32" %s : (!shared) -> i32
  ptx.st "u32" %any, 1 : (!any)
  %2 = ptx.ld "shared.u32" %s : (!shared) -> i32
  ptx.st "shared::cluster.u32" %cluster, 1 : (!llvm.ptr<7>)
  %3 = ptx.ld "shared.u32" %s : (!shared) -> i32
  memref.store %3, %m[] : memref<i32, 3>
  %4 = ptx.ld "shared.u32" %s : (!shared) -> i32
  return
}

// CHECK-LABEL: @offsets
// CHECK: %[[A:.*]] = ptx.ld
// CHECK: %[[C:.*]] = ptx.ld
// CHECK: return %[[A]], %[[C]]
func.func @offsets(%g: !global) -> (i32, i32) {
  %a = ptx.ld "global.u32" %g : (!global) -> i32
  %next = llvm.getelementptr %g[1] : (!global) -> !global, i32
  ptx.st "global.u32" %next, 1 : (!global)
  %b = ptx.ld "global.u32" %g : (!global) -> i32
  %inside = ptx.address %next + -1 : !global -> !ptx.addr<global>
  ptx.st "global.u8" %inside, 1 : (!ptx.addr<global>)
  %c = ptx.ld "global.u32" %g : (!global) -> i32
  return %b, %c : i32, i32
}

func.func private @callee()

// CHECK-LABEL: @fences
// CHECK-COUNT-11: ptx.ld "global.u32"
func.func @fences(%g: !global, %s: !shared, %h: !global) {
  %0 = ptx.ld "global.u32" %g : (!global) -> i32
  ptx.bar "sync" 0 : ()
  %1 = ptx.ld "global.u32" %g : (!global) -> i32
  ptx.fence "acq_rel.gpu" : ()
  %2 = ptx.ld "global.u32" %g : (!global) -> i32
  call @callee() : () -> ()
  %3 = ptx.ld "global.u32" %g : (!global) -> i32
  ptx.st "volatile.shared.u32" %s, 1 : (!shared)
  %4 = ptx.ld "global.u32" %g : (!global) -> i32
  %old = ptx.atom "shared.add.u32" %s, 1 : (!shared) -> i32
  %5 = ptx.ld "global.u32" %g : (!global) -> i32
  ptx.cp.async "ca.shared.global" %s, %h, 4 : (!shared, !global)
  %6 = ptx.ld "global.u32" %g : (!global) -> i32
  "other.op"() : () -> ()
  %7 = ptx.ld "global.u32" %g : (!global) -> i32
  %flag = llvm.load %s atomic acquire {alignment = 4} : !shared -> i32
  %8 = ptx.ld "global.u32" %g : (!global) -> i32
  llvm.store volatile %flag, %s : i32, !shared
  %9 = ptx.ld "global.u32" %g : (!global) -> i32
  gpu.barrier
  %10 = ptx.ld "global.u32" %g : (!global) -> i32
  return
}

// CHECK-LABEL: @loads_that_count
// CHECK-COUNT-4: ptx.ld
func.func @loads_that_count(%g: !global) {
  %0 = ptx.ld "global.u32" %g : (!global) -> i32
  %1 = ptx.ld "global.cg.u32" %g : (!global) -> i32
  %2 = ptx.ld "volatile.global.u32" %g : (!global) -> i32
  %3 = ptx.ld "relaxed.gpu.global.u32" %g : (!global) -> i32
  return
}

// CHECK-LABEL: @guards
// CHECK: ptx.ld {{.*}} if
// CHECK: %[[B:.*]] = ptx.ld
// CHECK: %[[C:.*]] = ptx.mov "b32" %[[B]] if not %arg1 else %arg2
// CHECK: %[[D:.*]] = ptx.ld
// CHECK: return %[[C]], %[[D]]
func.func @guards(%g: !global, %p: i1, %x: i32) -> (i32, i32) {
  %a = ptx.ld "global.u32" %g if %p else %x : (!global, i1, i32) -> i32
  %b = ptx.ld "global.u32" %g : (!global) -> i32
  %c = ptx.ld "global.u32" %g if not %p else %x : (!global, i1, i32) -> i32
  ptx.st "global.u32" %g, %x if %p : (!global, i32, i1)
  %d = ptx.ld "global.u32" %g : (!global) -> i32
  return %c, %d : i32, i32
}

// CHECK-LABEL: @stored
// CHECK: %[[BYTE:.*]] = ptx.cvt "s32.s8" %arg2
// CHECK: ptx.ld "global.u64"
// CHECK: return %[[BYTE]]
func.func @stored(%g: !global, %x: i32, %y: i32) -> i32 {
  ptx.st "global.v2.u32" %g, {%x, %y} : (!global, i32, i32)
  %second = ptx.address %g + 4 : !global -> !ptx.addr<global>
  %byte = ptx.ld "global.s8" %second : (!ptx.addr<global>) -> i32
  %both = ptx.ld "global.u64" %g : (!global) -> i64
  return %byte : i32
}

// CHECK-LABEL: @blocks
// CHECK: %[[A:.*]] = ptx.ld "global.u32"
// CHECK: ptx.ld "shared.u32"
// CHECK: ptx.ld "shared.u32"
// CHECK: ptx.ld "global.u32"
// CHECK: return %[[A]]
func.func @blocks(%g: !global, %h: !global, %s: !shared, %t: !shared, %p: i1) -> i32 {
  %a = ptx.ld "global.u32" %g : (!global) -> i32
  %x = ptx.ld "shared.u32" %s : (!shared) -> i32
  cf.cond_br %p, ^side, ^join
^side:
  ptx.st "shared.u32" %t, 1 : (!shared)
  cf.br ^join
^join:
  %b = ptx.ld "global.u32" %g : (!global) -> i32
  %y = ptx.ld "shared.u32" %s : (!shared) -> i32
  cf.br ^loop
^loop:
  %c = ptx.ld "global.u32" %g : (!global) -> i32
  ptx.st "global.u32" %h, 1 : (!global)
  cf.cond_br %p, ^loop, ^done
^done:
  return %b : i32
}

// CHECK-LABEL: @regions
// CHECK: %[[A:.*]] = ptx.ld "global.u32"
// CHECK: ptx.ld "shared.u32"
// CHECK: scf.for
// CHECK-NEXT: ptx.ld "shared.u32"
// CHECK-NEXT: ptx.st "shared.u32" %{{.*}}, %[[A]]
func.func @regions(%g: !global, %s: !shared, %t: !shared, %n: index) {
  %a = ptx.ld "global.u32" %g : (!global) -> i32
  %x = ptx.ld "shared.u32" %s : (!shared) -> i32
  scf.for %i = %n to %n step %n {
    %b = ptx.ld "global.u32" %g : (!global) -> i32
    %y = ptx.ld "shared.u32" %s : (!shared) -> i32
    ptx.st "shared.u32" %t, %b : (!shared, i32)
  }
  return
}
