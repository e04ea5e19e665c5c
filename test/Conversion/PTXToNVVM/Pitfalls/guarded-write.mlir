// RUN: %python -c "open(r'%t.in', 'wb').write(bytes(4))"
// RUN: %lower %s | %optimize | %compile -o %t.ptx
// RUN: ptx-run %t.ptx --arg=buf:%t.in:%t.out --arg=u32:77
// RUN: od -An -tu4 %t.out | FileCheck %s
// RUN: %lower %s | sed -E 's/"=r,0,(.*)\(i32 %[0-9]+, /"=r,\1(/; s/@\$2/@$1/' | %optimize | %compile -o %t.ptx
// RUN: ptx-run %t.ptx --arg=buf:%t.in:%t.out --arg=u32:77
// RUN: od -An -tu4 %t.out | not FileCheck %s

// The guard fails, so the result is the old value.
// CHECK: {{^ *77$}}
llvm.func @k(%out: !llvm.ptr<1>, %old: i32) attributes {nvvm.kernel} {
  %p = ptx.setp "eq.u32" %old, 0 : (i32) -> i1
  %new = ptx.mov "u32" 5 if %p else %old : (i1, i32) -> i32
  llvm.store %new, %out : i32, !llvm.ptr<1>
  llvm.return
}
