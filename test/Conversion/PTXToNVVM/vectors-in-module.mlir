// In a `ptx.module`, vectors and indices pass between our ops and those of other dialects.
// RUN: %python -c 'import array; array.array("i", range(1, 9)).tofile(open("%t.in", "wb"))'
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx
// RUN: ptx-run %t.ptx --arg=buf:%t.in:- | %words | FileCheck %s
// RUN: not ptx-opt %s --emit=ptx 2>&1 | FileCheck %s --check-prefix=EXPORT

// CHECK: 8 16 24 32 24 2 7 8
// EXPORT: error: {{.*}} has no PTX form

ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.kernel visible @k(%p: !llvm.ptr<1>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %tid = ptx.sreg "tid.x" : i32
    %three = ptx.mad "wide.u32" %tid, 1, 3 : (i32) -> index
    %first = ptx.ld "global.v4.b32" %p : (!llvm.ptr<1>) -> vector<4xi32>
    %last = scf.for %i = %c0 to %three step %c1 iter_args(%v = %first) -> vector<4xi32> {
      %twice = arith.addi %v, %v : vector<4xi32>
      %word = ptx.cvt "u32.u64" %i : (index) -> i32
      %at5 = ptx.address %p + 20 : !llvm.ptr<1> -> !ptx.addr<global>
      ptx.st "global.b32" %at5, %word : (!ptx.addr<global>, i32)
      ptx.st "global.v4.b32" %p, %v : (!llvm.ptr<1>, vector<4xi32>)
      scf.yield %twice : vector<4xi32>
    }
    ptx.st "global.v4.b32" %p, %last : (!llvm.ptr<1>, vector<4xi32>)
    %two = ptx.sub "u64" %three, %c1 : (index, index) -> index
    %element = vector.extract %last[%two] : i32 from vector<4xi32>
    %at4 = ptx.address %p + 16 : !llvm.ptr<1> -> !ptx.addr<global>
    ptx.st "global.b32" %at4, %element : (!ptx.addr<global>, i32)
    ptx.end
  }
}
