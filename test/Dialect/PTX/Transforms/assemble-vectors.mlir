// Each kind of instruction with braces takes vectors, and ptxas takes the result.
// REQUIRES: ptxas
// RUN: ptx-opt %s | ptx-opt --emit=ptx -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: ptxas -arch=sm_103a %t.ptx -o %t.cubin 2>&1 | count 0
// RUN: ptx-opt %s --emit=cubin -o %t.cubin 2>&1 | count 0

!shared = !ptx.addr<shared>

ptx.module version "8.8" target "sm_103a" address_size 64 {
  ptx.global @tile : !ptx.var<shared align 1024 b8[4096]>

  ptx.kernel visible @matrices(%p: !llvm.ptr<1>) {
    // CHECK: wmma.load.a{{.*}} {%r{{[0-9]+}}, %r{{[0-9, %r]+}}},
    %a = ptx.wmma.load "a.sync.aligned.row.m16n16k16.global.f16" %p
        : (!llvm.ptr<1>) -> vector<16xf16>
    %c = ptx.constant dense<1.0> : vector<8xf32>
    %d = ptx.wmma.mma "sync.aligned.row.col.m16n16k16.f32.f32" %a, %a, %c
        : (vector<16xf16>, vector<16xf16>, vector<8xf32>) -> vector<8xf32>
    ptx.wmma.store "d.sync.aligned.row.m16n16k16.global.f32" %p, %d : (!llvm.ptr<1>, vector<8xf32>)

    %tile = ptx.symbol @tile : !ptx.var<shared align 1024 b8[4096]>
    %at = ptx.address %tile : !ptx.var<shared align 1024 b8[4096]> -> !shared
    %one = ptx.ldmatrix "sync.aligned.m8n8.x1.shared.b16" %at : (!shared) -> vector<1x8xi4>
    %two = ptx.ldmatrix "sync.aligned.m8n8.x2.shared.b16" %at : (!shared) -> vector<16xi4>
    %zeros = ptx.constant dense<0> : vector<2x2xi32>
    %sums = ptx.mma "sync.aligned.m16n8k32.row.col.s32.s4.s4.s32" %two, %one, %zeros
        : (vector<16xi4>, vector<1x8xi4>, vector<2x2xi32>) -> vector<2x2xi32>
    ptx.stmatrix "sync.aligned.m8n8.x4.shared.b16" %at, %sums : (!shared, vector<2x2xi32>)
    ptx.end
  }

  ptx.kernel visible @others(%p: !llvm.ptr<1>, %map: !llvm.ptr, %texture: i64, %at: i32) {
    %where = ptx.ld "global.v2.s32" %p : (!llvm.ptr<1>) -> vector<2xi32>
    // CHECK: tex.2d.v4.f32.s32 {%r{{[0-9, %r]+}}}|%p1, [%rd{{[0-9]+}}, {%r{{[0-9]+}}, %r{{[0-9]+}}}];
    %texel, %resident = ptx.tex "2d.v4.f32.s32" [%texture, %where]
        : (i64, vector<2xi32>) -> (vector<4xf32>, i1)
    %old = ptx.atom "global.add.v4.f32" %p, %texel if %resident else %texel
        : (!llvm.ptr<1>, vector<4xf32>, i1, vector<4xf32>) -> vector<4xf32>
    %bytes = ptx.cvt "rs.satfinite.e4m3x4.f32" %old, %at : (vector<4xf32>, i32) -> vector<4xf8E4M3FN>
    ptx.st "global.v4.b8" %p, %bytes : (!llvm.ptr<1>, vector<4xf8E4M3FN>)

    %shared = ptx.address %at : i32 -> !shared
    ptx.cp.async.bulk.tensor "2d.global.shared::cta.bulk_group" [%map, %where], %shared
        : (!llvm.ptr, vector<2xi32>, !shared)

    %columns = ptx.address %at : i32 -> !ptx.addr<tmem>
    %asked:2 = ptx.tcgen05.ld "red.sync.aligned.32x32b.x8.max.f32" %columns
        : (!ptx.addr<tmem>) -> (vector<8xf32>, f32)
    %row, %most = ptx.tcgen05.wait "ld.sync.aligned" with %asked#0, %asked#1
        : (vector<8xf32>, f32) -> (vector<8xf32>, f32)
    ptx.st "global.v8.f32" %p, %row : (!llvm.ptr<1>, vector<8xf32>)
    ptx.st "shared.f32" %shared, %most : (!shared, f32)
    ptx.end
  }

  // One descriptor is of a variable, and the other of an address that a branch passes on.
  ptx.kernel visible @descriptors(%at: i32) {
    %tile = ptx.symbol @tile : !ptx.var<shared align 1024 b8[4096]>
    %second = ptx.address %tile + 2048 : !ptx.var<shared align 1024 b8[4096]> -> !shared
    ptx.fallthrough ^product(%second : !shared)
  ^product(%passed: !shared):
    %a = ptx.tcgen05_descriptor %tile stride_offset(256) swizzle(32)
        : !ptx.var<shared align 1024 b8[4096]>
    %b = ptx.tcgen05_descriptor %passed stride_offset(256) swizzle(32) : !shared
    %product = ptx.tcgen05_instruction_descriptor "f16" m(64) n(8)
        d_type("f32") a_type("f16") b_type("f16")
    %sum = ptx.address %at : i32 -> !ptx.addr<tmem>
    %lanes = ptx.constant dense<0> : vector<4xi32>
    // CHECK: tcgen05.mma{{.*}}, 67239952, {
    ptx.tcgen05.mma "cta_group::1.kind::f16" %sum, %a, %b, %product, %lanes, 0
        : (!ptx.addr<tmem>, i64, i64, i32, vector<4xi32>)
    ptx.end
  }
}
