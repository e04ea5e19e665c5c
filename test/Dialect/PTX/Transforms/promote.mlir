// RUN: ptx-opt %s --mem2reg | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: ptx-opt %s --sroa --mem2reg | FileCheck %s --check-prefixes=CHECK,SPLIT

!word = !ptx.var<local b32>
!pair = !ptx.var<local align 8 b8[8]>
!array = !ptx.var<local align 16 f32[8]>
!local = !ptx.addr<local>

// CHECK-LABEL: @one_address
// CHECK-NEXT: cf.cond_br %arg2, ^bb1, ^bb2(%arg0 : f32)
// CHECK: cf.br ^bb2(%arg1 : f32)
// CHECK-NEXT: ^bb2(%[[X:.*]]: f32):
// CHECK-NEXT: return %[[X]]
func.func @one_address(%a: f32, %b: f32, %p: i1) -> f32 {
  %v = ptx.var "v" : !word
  %at = ptx.address %v : !word -> !local
  ptx.st "local.f32" %at, %a : (!local, f32)
  cf.cond_br %p, ^other, ^join
^other:
  ptx.st "local.f32" %at, %b : (!local, f32)
  cf.br ^join
^join:
  %x = ptx.ld "local.f32" %at : (!local) -> f32
  return %x : f32
}

// CHECK-LABEL: @address_for_each_access
// CHECK-NEXT: %[[ONE:.*]] = ptx.constant 1 : i32
// CHECK-NEXT: cf.br ^bb1(%[[ONE]] : i32)
// CHECK-NEXT: ^bb1(%[[X:.*]]: i32):
// CHECK-NEXT: %[[SUM:.*]] = ptx.add "u32" %[[X]], %[[X]]
// CHECK-NEXT: %[[NEXT:.*]] = ptx.mov "b32" %[[SUM]] if not %arg1 else %[[X]]
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%[[NEXT]] : i32), ^bb2
func.func @address_for_each_access(%p: i1, %q: i1) -> i32 {
  %v = ptx.var "v" : !word
  %first = ptx.address %v : !word -> !local
  ptx.st "local.u32" %first, 1 : (!local)
  cf.br ^loop
^loop:
  %at = ptx.address %v : !word -> !local
  %x = ptx.ld "local.u32" %at : (!local) -> i32
  %sum = ptx.add "u32" %x, %x : (i32, i32) -> i32
  ptx.st "local.u32" %at, %sum if not %q : (!local, i32, i1)
  cf.cond_br %p, ^loop, ^done
^done:
  return %x : i32
}

// The pass would not see the last store, whose block holds no address.
// CHECK-LABEL: @scattered_addresses
// WHOLE: ptx.ld
// SPLIT-NOT: ptx.
// SPLIT: ^bb2(%[[X:.*]]: i32):
// SPLIT-NEXT: return %[[X]]
func.func @scattered_addresses(%a: i32, %b: i32, %p: i1) -> i32 {
  %v = ptx.var "v" : !word
  %at = ptx.address %v : !word -> !local
  ptx.st "local.u32" %at, %a : (!local, i32)
  cf.cond_br %p, ^other, ^join
^other:
  ptx.st "local.u32" %at, %b : (!local, i32)
  cf.br ^join
^join:
  %again = ptx.address %v : !word -> !local
  %x = ptx.ld "local.u32" %again : (!local) -> i32
  return %x : i32
}

// CHECK-LABEL: @array
// WHOLE: ptx.ld
// SPLIT-NEXT: return %arg1
func.func @array(%a: f32, %b: f32) -> f32 {
  %v = ptx.var "v" : !array
  %at = ptx.address %v + 16 : !array -> !local
  ptx.st "local.v2.f32" %at, {%a, %b} : (!local, f32, f32)
  %second = ptx.address %v + 20 : !array -> !local
  %x = ptx.ld "local.f32" %second : (!local) -> f32
  return %x : f32
}

// CHECK-LABEL: @part
// CHECK-NEXT: %[[HIGH:.*]] = ptx.shr "b64" %arg0, 40
// CHECK-NEXT: %[[BYTE:.*]] = ptx.cvt "s32.s8" %[[HIGH]]
// CHECK-NEXT: return %[[BYTE]]
func.func @part(%a: i64) -> i32 {
  %v = ptx.var "v" : !pair
  %at = ptx.address %v : !pair -> !local
  ptx.st "local.u64" %at, %a : (!local, i64)
  %byte = ptx.address %v + 5 : !pair -> !local
  %x = ptx.ld "local.s8" %byte : (!local) -> i32
  return %x : i32
}

// CHECK-LABEL: @alloca
// WHOLE: ptx.ld
// SPLIT-NOT: {{alloca|ptx}}
// SPLIT: return %arg0
func.func @alloca(%a: f32) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %v = llvm.alloca %one x !llvm.array<2 x f32> : (i32) -> !llvm.ptr
  %at = llvm.getelementptr %v[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x f32>
  ptx.st "f32" %at, %a : (!llvm.ptr, f32)
  %x = ptx.ld "f32" %at : (!llvm.ptr) -> f32
  return %x : f32
}

// CHECK-LABEL: @stays
// CHECK-COUNT-4: ptx.ld
func.func @stays(%out: !llvm.ptr) -> (i32, i32, i32, i32) {
  %escapes = ptx.var "escapes" : !word
  %bits = ptx.mov "u64" %escapes : (!word) -> i64
  ptx.st "u64" %out, %bits : (!llvm.ptr, i64)
  %0 = ptx.address %escapes : !word -> !local
  %a = ptx.ld "local.u32" %0 : (!local) -> i32

  %volatile = ptx.var "volatile" : !word
  %1 = ptx.address %volatile : !word -> !local
  %b = ptx.ld "volatile.local.u32" %1 : (!local) -> i32

  %short = ptx.var "short" : !word
  %2 = ptx.address %short + 4 : !word -> !local
  %c = ptx.ld "local.u32" %2 : (!local) -> i32

  %shared = ptx.var "shared" : !ptx.var<shared b32>
  %3 = ptx.address %shared : !ptx.var<shared b32> -> !ptx.addr<shared>
  %d = ptx.ld "shared.u32" %3 : (!ptx.addr<shared>) -> i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @stored_in_a_region
// CHECK: scf.if
// CHECK: ptx.st
// CHECK: ptx.ld
func.func @stored_in_a_region(%a: i32, %p: i1) -> i32 {
  %v = ptx.var "v" : !word
  %at = ptx.address %v : !word -> !local
  scf.if %p {
    ptx.st "local.u32" %at, %a : (!local, i32)
  }
  %x = ptx.ld "local.u32" %at : (!local) -> i32
  return %x : i32
}
