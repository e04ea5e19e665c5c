// RUN: ptx-opt %s --mlir-print-op-generic | ptx-opt | ptx-opt --ptx-expand | FileCheck %s

// CHECK-LABEL: @add
// CHECK-NEXT: %[[LOW:.*]]:2 = ptx.add.cc "u64" %arg0, %arg1 :
// CHECK-NEXT: %[[HIGH:.*]]:2 = ptx.addc "cc.u64" %arg1, %arg0 with %[[LOW]]#1
// CHECK-NEXT: %[[NEXT:.*]]:2 = ptx.addc "cc.u64" %[[LOW]]#0, %[[HIGH]]#0 with %[[HIGH]]#1
// CHECK-NEXT: return %[[NEXT]]#0, %[[NEXT]]#1
func.func @add(%a: i64, %b: i64) -> (i64, i1) {
  %sum:2, %carry = ptx.add_with_carry [%a, %b], [%b, %a] : i64
  %next, %out = ptx.add_with_carry [%sum#0], [%sum#1] with %carry : i64
  return %next, %out : i64, i1
}

// CHECK-LABEL: @subtract
// CHECK-NEXT: %[[IN:.*]] = ptx.not "pred" %arg2
// CHECK-NEXT: %[[STEP:.*]]:2 = ptx.subc "cc.u32" %arg0, %arg1 with %[[IN]]
// CHECK-NEXT: %[[OUT:.*]] = ptx.not "pred" %[[STEP]]#1
// CHECK-NEXT: return %[[STEP]]#0, %[[OUT]]
func.func @subtract(%a: i32, %b: i32, %in: i1) -> (i32, i1) {
  %difference, %out = ptx.sub_with_borrow [%a], [%b] with %in : i32
  return %difference, %out : i32, i1
}

// CHECK-LABEL: @masked
// CHECK-NEXT: %[[V:.*]]:2 = ptx.ld.global.nc "v4.f64" {out, _, _, out}, %arg0
// CHECK-NEXT: ptx.ld "v8.b32" {_, _, _, _, _, _, out, _}, %arg1
// CHECK-NEXT: return %[[V]]#1
func.func @masked(%at: !llvm.ptr<1>, %generic: !llvm.ptr) -> f64 {
  %first, %last = ptx.masked_load "global.nc.v4.f64" %at [true, false, false, true]
      : !llvm.ptr<1> -> f64
  %one = ptx.masked_load "v8.b32" %generic [false, false, false, false, false, false, true, false]
      : !llvm.ptr -> i32
  return %last : f64
}

// CHECK-LABEL: @reinterpret
// CHECK-NEXT: %[[P:.*]] = ptx.mov "b64" %arg0 : (!llvm.ptr<4>) -> !llvm.ptr
// CHECK-NEXT: return %[[P]]
func.func @reinterpret(%map: !llvm.ptr<4>) -> !llvm.ptr {
  %generic = ptx.reinterpret_pointer %map : !llvm.ptr<4> to !llvm.ptr
  return %generic : !llvm.ptr
}

// CHECK-LABEL: gpu.func @elements
// CHECK: ptx.sreg "ctaid.z"
// CHECK: %[[I:.*]] = ptx.mad "wide.u32"
// CHECK: %[[SUM:.*]] = ptx.mad "lo.s64" %[[I]], 2, %arg0
// CHECK: %[[AT:.*]] = ptx.address %[[SUM]] : i64 -> !ptx.addr<generic>
// CHECK: %[[X:.*]] = ptx.ld "u16" %[[AT]] : (!ptx.addr<generic>) -> i64
// CHECK: ptx.st "shared::cluster.u8" %{{.*}}, %[[X]]
// CHECK: ptx.sreg "ctaid.y"
// CHECK: ptx.st "shared::cluster.b16" %{{.*}}, %arg2
// CHECK: ptx.selp "u16" 1, 0, %arg3
// CHECK: ptx.cvt "u8.u16"
gpu.module @kernels {
  gpu.func @elements(%base: i64, %out: !llvm.ptr<7>, %half: bf16, %p: i1) {
    %i = ptx.global_index z
    %x = ptx.load_element %base[%i] as i16 : i64 -> i64
    ptx.store_element %x, %out[%i] as i8 : i64, !llvm.ptr<7>
    ptx.store_at_global_index %half, %out[y] : bf16, !llvm.ptr<7>
    %byte = ptx.pred_to_int %p : i8
    gpu.return
  }
}
