// Folding the first branch cuts the loop off. Merging its blocks would then make
// values that depend on themselves, on which folding crashes or never ends.
// RUN: ptx-opt %s --canonicalize | FileCheck %s
// RUN: ptx-opt %s --canonicalize='top-down=false region-simplify=disabled' | FileCheck %s
// RUN: %stock-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @upstream
// CHECK-NEXT:  ptx.st "global.u32" %arg0, %arg1
// CHECK-NEXT:  return
func.func @upstream(%out: !llvm.ptr<1>, %x: i32, %again: i1) {
  %never = arith.constant false
  %one = arith.constant 1 : i32
  cf.cond_br %never, ^head(%x : i32), ^end(%x : i32)
^latch:
  ptx.st "global.u32" %out, %sum : (!llvm.ptr<1>, i32)
  cf.br ^head(%sum : i32)
^head(%counter: i32):
  %sum = arith.addi %counter, %one : i32
  cf.cond_br %again, ^latch, ^end(%sum : i32)
^end(%result: i32):
  ptx.st "global.u32" %out, %result : (!llvm.ptr<1>, i32)
  return
}
