// RUN: %lower %s | %optimize | %compile | FileCheck %s
// RUN: sed -E 's/= ptx.reinterpret_pointer/= llvm.addrspacecast/' %s | %lower - \
// RUN:   | %optimize | %compile | not FileCheck %s

// CHECK-NOT: cvta
// CHECK: prefetch.tensormap
llvm.func @keeps_bits(%map: !llvm.ptr<4>) {
  %same = ptx.reinterpret_pointer %map : !llvm.ptr<4> to !llvm.ptr
  ptx.prefetch "tensormap" %same : (!llvm.ptr)
  llvm.return
}
