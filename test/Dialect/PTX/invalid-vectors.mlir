// RUN: ptx-opt %s --split-input-file --verify-diagnostics

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{must be 4 .f32 elements in braces; found a vector ('vector<3xf32>')}}
  %v = ptx.ld "v4.f32" %p : (!llvm.ptr) -> vector<3xf32>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{('vector<4xf32>')}}
  %v = ptx.ld "v2.f32" %p : (!llvm.ptr) -> vector<4xf32>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{('vector<2xi64>')}}
  %v = ptx.ld "v4.b32" %p : (!llvm.ptr) -> vector<2xi64>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{('vector<8xf16>')}}
  %v = ptx.ld "v4.f32" %p : (!llvm.ptr) -> vector<8xf16>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{('vector<8x1xf16>')}}
  %v = ptx.ld "v4.b32" %p : (!llvm.ptr) -> vector<8x1xf16>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{('vector<[4]xi32>')}}
  %v = ptx.ld "v4.b32" %p : (!llvm.ptr) -> vector<[4]xi32>
  return
}

// -----

func.func @f(%p: !llvm.ptr, %v: vector<4xi32>) {
  // expected-error @below {{must be a register or a result}}
  ptx.ld "v4.b32" %v, %p : (vector<4xi32>, !llvm.ptr)
  return
}

// -----

func.func @f(%p: !llvm.ptr, %v: vector<4xi32>) {
  // expected-error @below {{stands for braces, so it cannot have a sign, an offset or a selector}}
  ptx.st "v4.b32" %p, %v<x> : (!llvm.ptr, vector<4xi32>)
  return
}

// -----

func.func @f(%v: vector<8xf32>) {
  // expected-error @below {{found a vector ('vector<8xf32>')}}
  %s = ptx.add "f32" %v, %v : (vector<8xf32>, vector<8xf32>) -> f32
  return
}

// -----

func.func @f(%x: i24) {
  // expected-error @below {{a type that PTX does not have ('i24')}}
  %s = ptx.not "b32" %x : (i24) -> i32
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{must be .b32; found a .b64 value ('index')}}
  %s = ptx.not "b32" %i : (index) -> i32
  return
}

// -----

func.func @f(%x: f8E5M2) {
  // expected-error @below {{found a .b8 value ('f8E5M2')}}
  %s = ptx.not "b16" %x : (f8E5M2) -> i16
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{a type of values, such as i32; found 'tensor<4xf32>'}}
  %s = ptx.wgmma.fence "sync.aligned" with %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{a type of values, such as i32; found 'vector<3xi1>'}}
  %u = ptx.undef : vector<3xi1>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'vector<4xf32>' has no 3 equal parts}}
  %v = ptx.pack %x, %x, %x : f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{each of 2 parts of 'vector<4xf16>' is a 'vector<2xf16>'; found 'i32'}}
  %v = ptx.pack %x, %x : i32 -> vector<4xf16>
  return
}

// -----

func.func @f(%v: vector<4x1xf16>) {
  // expected-error @below {{has no 2 equal parts that each fit one register and lie in one row}}
  %p:2 = ptx.unpack %v : vector<4x1xf16> -> vector<2xf16>
  return
}

// -----

func.func @f(%v: vector<2xindex>) {
  // expected-error @below {{no registers can hold a 'vector<2xindex>'}}
  %p = ptx.unpack %v : vector<2xindex> -> index
  return
}
