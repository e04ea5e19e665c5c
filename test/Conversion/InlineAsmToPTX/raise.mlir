// RUN: ptx-opt %s --ptx-raise-asm | FileCheck %s --implicit-check-not=inline_
// RUN: %if ptxas %{ ptx-opt %s --ptx-raise-asm --emit=cubin -o %t.cubin %}

llvm.mlir.global @table() {addr_space = 3 : i32} : i32

// CHECK-LABEL: @guard(
// CHECK-SAME:  %[[P:.*]]: !llvm.ptr<1>, %[[OLD:.*]]: f32, %[[C:.*]]: i1)
// CHECK:       %[[AT:.*]] = ptx.address %[[P]] + 16 : !llvm.ptr<1>
// CHECK-NEXT:  %[[V:.*]] = ptx.ld.global.nc "f32" %[[AT]] if not %[[C]] else %[[OLD]]
// CHECK-NEXT:  llvm.return %[[V]]
llvm.func @guard(%p: !llvm.ptr<1>, %old: f32, %c: i1) -> f32 {
  %n = llvm.mlir.constant(16 : i32) : i32
  %v = llvm.inline_asm "@!$3 ld.global.nc.f32 $0, [$1+$2];", "=f,l,n,b,0" %p, %n, %c, %old : (!llvm.ptr<1>, i32, i1, f32) -> f32
  llvm.return %v : f32
}

// CHECK-LABEL: @packed(
// CHECK-NEXT:  ptx.add "f16x2" {{.*}} -> vector<2xf16>
llvm.func @packed(%x: vector<2xf16>) -> vector<2xf16> {
  %v = llvm.inline_asm "add.f16x2 $0, $1, $1;", "=r,r" %x : (vector<2xf16>) -> vector<2xf16>
  llvm.return %v : vector<2xf16>
}

// CHECK-LABEL: @bits(
// CHECK:       llvm.bitcast {{.*}} f32 to i32
// CHECK:       ptx.add "u32"
// CHECK:       llvm.bitcast {{.*}} i32 to f32
llvm.func @bits(%x: f32) -> f32 {
  %v = llvm.inline_asm "add.u32 $0, $1, 1;", "=f,f" %x : (f32) -> f32
  llvm.return %v : f32
}

// CHECK-LABEL: @carry(
// CHECK-NEXT:  %[[LOW:.*]]:2 = ptx.add.cc "u32"
// CHECK-NEXT:  %[[HIGH:.*]] = ptx.addc "u32" 0, 0 with %[[LOW]]#1
// CHECK:       llvm.insertvalue %[[HIGH]], %{{.*}}[1]
llvm.func @carry(%x: i32) -> !llvm.struct<(i32, i32)> {
  %v = llvm.inline_asm "add.cc.u32 $0, $2, $2; addc.u32 $1, 0, 0;", "=r,=r,r" %x : (i32) -> !llvm.struct<(i32, i32)>
  llvm.return %v : !llvm.struct<(i32, i32)>
}

// CHECK-LABEL: @variable(
// CHECK:       llvm.ptrtoint %{{.*}} : !llvm.ptr<3> to i32
// CHECK:       ptx.address %{{.*}} + 4 : !llvm.ptr<3>
// CHECK:       ptx.cvta "shared.u64"
llvm.func @variable() {
  %name = llvm.mlir.addressof @table : !llvm.ptr<3>
  llvm.inline_asm has_side_effects "{ .reg .b32 t; mov.u32 t, $0; st.shared.u32 [$0+4], t; st.u32 [$0], t; }", "i" %name : (!llvm.ptr<3>) -> ()
  llvm.return
}

// CHECK-LABEL: @wait(
// CHECK:       llvm.alloca
// CHECK:       llvm.br ^[[LOOP:.*]]
// CHECK-NEXT:  ^[[LOOP]]:
// CHECK:       %[[DONE:.*]] = ptx.mbarrier.try_wait
// CHECK-NEXT:  llvm.cond_br %[[DONE]], ^[[END:.*]], ^[[LOOP]]
// CHECK-NEXT:  ^[[END]]:
llvm.func @wait(%at: i32, %phase: i32) -> !llvm.ptr {
  llvm.inline_asm has_side_effects "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [$0], $1; @!p bra again; }", "r,r" %at, %phase : (i32, i32) -> ()
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.return %slot : !llvm.ptr
}

// CHECK-LABEL: @structured(
// CHECK:       scf.if
// CHECK-NEXT:  scf.execute_region -> i32
// CHECK:       cf.cond_br
func.func @structured(%x: i32, %c: i1) -> i32 {
  %r = scf.if %c -> i32 {
    %v = llvm.inline_asm "{ .reg .pred p; L: shl.b32 $0, $0, 1; setp.lt.u32 p, $0, 99; @p bra L; }", "=r,0" %x : (i32) -> i32
    scf.yield %v : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: @inline_ptx(
// CHECK-NEXT:  ptx.ex2 "approx.f32"
llvm.func @inline_ptx(%x: f32) -> f32 {
  %v = nvvm.inline_ptx "ex2.approx.f32 {$w0}, {$r0};" ro(%x : f32) -> f32
  llvm.return %v : f32
}

// MLIR 21 spells 'nvvm.inline_ptx' differently.
// REQUIRES: mlir22
