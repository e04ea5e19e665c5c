// DEFINE: %{run} = ptx-run %t.mlir --arg=zeros:4:- --arg=u32:3 | %words | FileCheck %s
// RUN: ptx-opt %s --remove-dead-values -o %t.mlir && %{run}
// RUN: %stock-opt %s --remove-dead-values -o %t.mlir && %{run}
// RUN: FileCheck %s --check-prefix=GONE < %t.mlir
// Other analyses ask a call, as a branch, about the successors of its block.
// RUN: %stock-opt %s --buffer-deallocation-simplification -o %t.mlir && %{run}
// RUN: not ptx-opt %s --pass-pipeline='builtin.module(ptx.module(ptx.func(remove-dead-values)))' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALONE
// ALONE: error: 'remove-dead-values' changes calls too, so it must run on a module, not on 'ptx.func'
// CHECK: {{^3$}}
// GONE-NOT: ptx.mul

ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.func @first(%a: i32, %unused: i32) -> (i32, i32) {
    ptx.ret with %a, %a : (i32, i32)
  }
  ptx.kernel visible @k(%p: !llvm.ptr<1>, %x: i32) {
    %dead = ptx.mul "lo.u32" %x, %x : (i32, i32) -> i32
    %ignored = ptx.add "u32" %x, 1 : (i32) -> i32
    %r:2 = ptx.call (out, out), @first, (%x, %ignored) : (i32, i32) -> (i32, i32)
    %never = ptx.constant false
    ptx.bra ^skipped if %never else ^join(%r#0 : i32) : (i1)
  ^skipped:
    %other = ptx.add "u32" %x, 2 : (i32) -> i32
    ptx.fallthrough ^join(%other : i32)
  ^join(%result: i32):
    ptx.st "global.u32" %p, %result : (!llvm.ptr<1>, i32)
    ptx.ret : ()
  }
}

// A build with MLIR 21 has no --remove-dead-values.
// REQUIRES: mlir22
