// A vector stands for the braces, in our pipeline and in upstream's passes.
// RUN: %python -c 'import array; array.array("i", range(16)).tofile(open("%t.in", "wb"))'
// DEFINE: %{check} = ptx-run %t.ptx --arg=buf:%t.in:- | %words | FileCheck %s
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{check}
// RUN: ptx-opt %s --emit=nvptx -O0 -o %t.ptx && %{check}
// RUN: ptx-opt %s --convert-scf-to-cf --convert-gpu-to-nvvm --reconcile-unrealized-casts \
// RUN:   | mlir-opt --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | ptx-opt --emit=nvptx -o %t.ptx && %{check}

// CHECK: 0 1 2 3 0 8 16 24 -1 -2 -3 -4 1 0 3 2

gpu.module @m [#nvvm.target<chip = "sm_80">] {
  gpu.func @k(%p: !llvm.ptr<1>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %x = ptx.ld "global.v4.s32" %p : (!llvm.ptr<1>) -> vector<4xi32>
    %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%v = %x) -> vector<4xi32> {
      %twice = arith.addi %v, %v : vector<4xi32>
      scf.yield %twice : vector<4xi32>
    }
    %at4 = ptx.address %p + 16 : !llvm.ptr<1> -> !ptx.addr<global>
    ptx.st "global.v4.s32" %at4, %y : (!ptx.addr<global>, vector<4xi32>)

    %thread = gpu.thread_id x
    %never = ptx.setp "ne.u64" %thread, 0 : (index) -> i1
    %old = ptx.constant dense<[[-1, -2], [-3, -4]]> : vector<2x2xi32>
    %kept = ptx.ld "global.v4.s32" %p if %never else %old
        : (!llvm.ptr<1>, i1, vector<2x2xi32>) -> vector<2x2xi32>
    %at8 = ptx.address %p + 32 : !llvm.ptr<1> -> !ptx.addr<global>
    ptx.st "global.v2.b64" %at8, %kept : (!ptx.addr<global>, vector<2x2xi32>)

    %undefined = ptx.undef : vector<4x4xf8E4M3FN>
    %bytes = ptx.ld "global.v4.b32" %p if not %never else %undefined
        : (!llvm.ptr<1>, i1, vector<4x4xf8E4M3FN>) -> vector<4x4xf8E4M3FN>
    %w:4 = ptx.unpack %bytes : vector<4x4xf8E4M3FN> -> vector<4xf8E4M3FN>
    %swapped = ptx.pack %w#1, %w#0, %w#3, %w#2 : vector<4xf8E4M3FN> -> vector<16xf8E4M3FN>
    %at12 = ptx.address %p + 48 : !llvm.ptr<1> -> !ptx.addr<global>
    ptx.st "global.v4.b32" %at12, %swapped : (!ptx.addr<global>, vector<16xf8E4M3FN>)
    gpu.return
  }
}
