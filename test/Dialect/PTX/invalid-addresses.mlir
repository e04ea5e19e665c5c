// RUN: ptx-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4x4xf32>, %i: index) {
  // expected-error @below {{expected 2 indices; found 1}}
  %a = ptx.address %m[%i] : memref<4x4xf32> -> !ptx.addr<generic>
  return
}

// -----

func.func @f(%m: memref<4xf32, 3>, %i: index) {
  // expected-error @below {{the base is in the shared space, so the address must be too}}
  %a = ptx.address %m[%i] : memref<4xf32, 3> -> !ptx.addr<global>
  return
}

// -----

func.func @f(%m: memref<4xf32, 6>, %i: index) {
  // expected-error @below {{'memref<4xf32, 6>' is in no space that has arrays in PTX}}
  %a = ptx.address %m[%i] : memref<4xf32, 6> -> !ptx.addr<tmem>
  return
}

// -----

func.func @f(%m: memref<4xf32, "far">, %i: index) {
  // expected-error @below {{is in no space that has arrays in PTX}}
  %a = ptx.address %m[%i] : memref<4xf32, "far"> -> !ptx.addr<generic>
  return
}

// -----

func.func @f(%m: memref<4xi4>, %i: index) {
  // expected-error @below {{the elements of 'memref<4xi4>' must be numbers of 8 to 128 bits}}
  %a = ptx.address %m[%i] : memref<4xi4> -> !ptx.addr<generic>
  return
}

// -----

func.func @f(%m: memref<4xf32, affine_map<(i) -> (i mod 2)>>, %i: index) {
  // expected-error @below {{has no strided layout}}
  %a = ptx.address %m[%i] : memref<4xf32, affine_map<(i) -> (i mod 2)>> -> !ptx.addr<generic>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @below {{or a ranked memref; found 'memref<*xf32>'}}
  %a = ptx.address %m : memref<*xf32> -> !ptx.addr<generic>
  return
}

// -----

func.func @f(%p: i64, %i: index) {
  // expected-error @below {{only a memref takes indices}}
  %a = ptx.address %p[%i] : i64 -> !ptx.addr<generic>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: i32) {
  // expected-error @below {{an index must have the type 'index'; found 'i32'}}
  %a = "ptx.address"(%m, %i) : (memref<4xf32>, i32) -> !ptx.addr<generic>
  return
}
