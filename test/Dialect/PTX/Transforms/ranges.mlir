// RUN: ptx-opt %s --int-range-optimizations --split-input-file | FileCheck %s

// CHECK-LABEL: @special_registers
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: %[[OPEN:.*]] = arith.cmpi
// CHECK: return %[[TRUE]], %[[TRUE]], %[[OPEN]]
func.func @special_registers() -> (i1, i1, i1) {
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %lane = ptx.sreg "laneid" : i32
  %z = ptx.mov "u32" sreg("tid.z") : () -> i32
  %size = ptx.sreg "ntid.z" : i32
  %0 = arith.cmpi ult, %lane, %c32 : i32
  %1 = arith.cmpi ult, %z, %c64 : i32
  %2 = arith.cmpi ult, %size, %c64 : i32
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: @instructions
// CHECK-DAG: %[[TRUE:.*]] = ptx.constant true
// CHECK-DAG: %[[ZERO:.*]] = ptx.constant 0 : i32
// CHECK: %[[OPEN:.*]] = ptx.setp
// CHECK: return %[[TRUE]], %[[ZERO]], %[[OPEN]]
func.func @instructions(%x: i32, %at: !llvm.ptr) -> (i1, i32, i1) {
  %low = ptx.and "b32" %x, 15 : (i32) -> i32
  %count = ptx.popc "b32" %x : (i32) -> i32
  %sum = ptx.mad "lo.u32" %low, 4, %count : (i32, i32) -> i32
  %fits = ptx.setp "le.u32" %sum, 92 : (i32) -> i1
  %byte = ptx.ld "u8" %at : (!llvm.ptr) -> i32
  %rest = ptx.shr "u32" %byte, 8 : (i32) -> i32
  %open = ptx.setp "lt.u32" %sum, 92 : (i32) -> i1
  return %fits, %rest, %open : i1, i32, i1
}

// A guarded result may be its old value, or anything if it has none.
// CHECK-LABEL: @guards
// CHECK: %[[TRUE:.*]] = ptx.constant true
// CHECK: %[[OLD:.*]] = ptx.setp "lt.u32" %{{.*}}, 8
// CHECK: %[[NONE:.*]] = ptx.setp "lt.u32" %{{.*}}, 32
// CHECK: return %[[TRUE]], %[[OLD]], %[[NONE]]
func.func @guards(%x: i32, %p: i1) -> (i1, i1, i1) {
  %lane = ptx.sreg "laneid" : i32
  %a = ptx.and "b32" %x, 7 if %p else %lane : (i32, i1, i32) -> i32
  %b = ptx.and "b32" %x, 7 if %p : (i32, i1) -> i32
  %0 = ptx.setp "lt.u32" %a, 32 : (i32) -> i1
  %1 = ptx.setp "lt.u32" %a, 8 : (i32) -> i1
  %2 = ptx.setp "lt.u32" %b, 32 : (i32) -> i1
  return %0, %1, %2 : i1, i1, i1
}

// -----

gpu.module @kernels {
  // CHECK-LABEL: @known_block_size
  // CHECK-DAG: %[[SIZE:.*]] = ptx.constant 64 : i32
  // CHECK-DAG: %[[ZERO:.*]] = ptx.constant 0 : i32
  // CHECK: ptx.st "v2.u32" %{{.*}}, {%[[SIZE]], %[[ZERO]]}
  gpu.func @known_block_size(%at: !llvm.ptr) kernel attributes {known_block_size = array<i32: 64, 2, 1>} {
    %size = ptx.sreg "ntid.x" : i32
    %z = ptx.sreg "tid.z" : i32
    ptx.st "v2.u32" %at, {%size, %z} : (!llvm.ptr, i32, i32)
    gpu.return
  }
}

// -----

ptx.module version "8.0" target "sm_80" {
  // CHECK-LABEL: @required
  // CHECK: %[[ZERO:.*]] = ptx.constant 0 : i32
  // CHECK: ptx.st "local.u32" %{{.*}}, %[[ZERO]]
  ptx.kernel @required() reqntid(32, 4) {
    %y = ptx.sreg "tid.y" : i32
    %high = ptx.shr "u32" %y, 2 : (i32) -> i32
    %at = ptx.address 0 : !ptx.addr<local>
    ptx.st "local.u32" %at, %high : (!ptx.addr<local>, i32)
    ptx.end
  }

  // Only the product of the sizes is limited.
  // CHECK-LABEL: @limited
  // CHECK: %[[ZERO:.*]] = ptx.constant 0 : i32
  // CHECK: %[[HIGH:.*]] = ptx.shr "u32" %{{.*}}, 6
  // CHECK: ptx.st "local.v2.u32" %{{.*}}, {%[[HIGH]], %[[ZERO]]}
  ptx.kernel @limited() maxntid(32, 4) {
    %y = ptx.sreg "tid.y" : i32
    %high = ptx.shr "u32" %y, 6 : (i32) -> i32
    %none = ptx.shr "u32" %y, 7 : (i32) -> i32
    %at = ptx.address 0 : !ptx.addr<local>
    ptx.st "local.v2.u32" %at, {%high, %none} : (!ptx.addr<local>, i32, i32)
    ptx.end
  }
}
