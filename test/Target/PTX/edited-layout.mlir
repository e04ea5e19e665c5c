// Layouts that were edited by hand cannot change what a module means.
// RUN: ptx-opt %s --emit=ptx | ptx-opt --import-ptx --emit=ptx --keep-layout=false \
// RUN:   | FileCheck %s --implicit-check-not=smuggled

// Code, an open comment, and a spelling of another number.
// CHECK:      .reg .b32 a;
// CHECK-NEXT: mov.b32 a, 1;
// CHECK-NEXT: mov.b32 a, 2;
// CHECK-NEXT: mov.b32 a, 3;
// CHECK-NEXT: mov.b32 a, 4;
// CHECK-NEXT: mov.b32 a, 5;
ptx.module version "8.0" target "sm_80" {
  ptx.kernel @k() {
    %a = ptx.reg "a" : !ptx.reg<b32>
    ptx.mov "b32" %a, 1 attributes {ptx.layout = "__ __ __ smuggled:"} : (!ptx.reg<b32>)
    ptx.mov "b32" %a, 2 attributes {ptx.layout = "__ __ __ /*"} : (!ptx.reg<b32>)
    ptx.mov "b32" %a, 3 attributes {ptx.layout = "__ __ `0x7`_ // no line end"} : (!ptx.reg<b32>)
    ptx.mov "b32" %a, 4 attributes {ptx.layout = "______"} : (!ptx.reg<b32>)
    ptx.mov "b32" %a, 5 attributes {ptx.layout = "__ __ `5; smuggled: mov.b32 a, 5`_"} : (!ptx.reg<b32>)
    ptx.end
  }

  // An empty layout hides a declaration only if a body has it too.
  // CHECK: .extern .func f();
  ptx.func extern @f() attributes {ptx.layout = ""}
}
