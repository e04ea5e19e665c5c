// DEFINE: %{run} = ptx-run %t.ptx --arg=zeros:12:- --arg=u32:3 | %words | FileCheck %s
// RUN: ptx-opt %s --emit=ptx -o %t.ptx && %{run}
// RUN: ptx-opt %s --ptx-to-ssa --inline --emit=ptx -o %t.ptx && %{run}
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{run}
// RUN: ptx-run %s --arg=zeros:12:- --arg=u32:3 | %words | FileCheck %s
// CHECK: 0 7 0

ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.global @table : !ptx.var<const u32[2]> = array<i64: 6, 7>
  ptx.func @pick(%n: i32, %a: !ptx.addr<global>, %b: !ptx.addr<global>) -> !ptx.addr<global> {
    %c = ptx.setp "eq.u32" %n, 3 : (i32) -> i1
    ptx.bra ^done(%a : !ptx.addr<global>) if %c else ^done(%b : !ptx.addr<global>) : (i1)
  ^done(%picked: !ptx.addr<global>):
    ptx.ret with %picked : (!ptx.addr<global>)
  }
  ptx.kernel visible @k(%p: !llvm.ptr<1>, %n: i32) {
    %table = ptx.symbol @table : !ptx.var<const u32[2]>
    %seven = ptx.address %table + 4 : !ptx.var<const u32[2]> -> !ptx.addr<const>
    ptx.fallthrough ^next(%seven : !ptx.addr<const>)
  ^next(%from: !ptx.addr<const>):
    %value = ptx.ld "const.u32" %from : (!ptx.addr<const>) -> i32
    %a = ptx.address %p + 4 : !llvm.ptr<1> -> !ptx.addr<global>
    %b = ptx.address %p + 8 : !llvm.ptr<1> -> !ptx.addr<global>
    %to = ptx.call (out), @pick, (%n, %a, %b)
        : (i32, !ptx.addr<global>, !ptx.addr<global>) -> !ptx.addr<global>
    ptx.st "global.u32" %to, %value : (!ptx.addr<global>, i32)
    ptx.ret : ()
  }
}
