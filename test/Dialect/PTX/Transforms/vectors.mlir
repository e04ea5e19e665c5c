// Each kernel gives the same words however its vectors are taken apart. Word n starts out as n.
// RUN: %python -c 'import array; array.array("i", range(16)).tofile(open("%t.in", "wb"))'
// DEFINE: %{run} = ptx-run %t.ptx --arg=buf:%t.in:- --kernel
// DEFINE: %{check} = \
// DEFINE:   %{run} rotate | %words | FileCheck %s --check-prefix=ROTATE && \
// DEFINE:   %{run} guards | %words | FileCheck %s --check-prefix=GUARDS && \
// DEFINE:   %{run} bytes | %words | FileCheck %s --check-prefix=BYTES && \
// DEFINE:   %{run} constants | %words | FileCheck %s --check-prefix=CONSTANTS && \
// DEFINE:   %{run} forwarded | %words | FileCheck %s --check-prefix=FORWARDED && \
// DEFINE:   %{run} other_types | %words | FileCheck %s --check-prefix=OTHER
// RUN: ptx-opt %s | ptx-opt --mlir-print-op-generic | ptx-opt --emit=ptx -o %t.ptx && %{check}
// RUN: %if ptxas %{ ptxas -arch=sm_80 %t.ptx -o %t.cubin %}
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{check}
// RUN: ptx-opt %s --sccp --canonicalize --cse --emit=ptx -o %t.ptx && %{check}
// RUN: ptx-opt %s --ptx-eliminate-loads --canonicalize --emit=ptx -o %t.ptx && %{check}
// RUN: ptx-opt %s --ptx-eliminate-loads --canonicalize --emit=nvptx -o %t.ptx && %{check}
// RUN: ptx-run %s --arg=buf:%t.in:- --kernel rotate | %words | FileCheck %s --check-prefix=ROTATE
// RUN: ptx-opt %s --ptx-to-registers | FileCheck %s --check-prefix=REGISTERS
// REGISTERS-NOT: vector<

!global = !ptx.addr<global>

ptx.module version "8.3" target "sm_80" address_size 64 {
  // A wide vector goes round a loop, in other parts than it was made of.
  // ROTATE: 3 4 5 6 7 0 1 2 8 9
  ptx.kernel visible @rotate(%p: !llvm.ptr<1>) {
    %second = ptx.address %p + 16 : !llvm.ptr<1> -> !global
    %low = ptx.ld "global.v4.b32" %p : (!llvm.ptr<1>) -> vector<4xi32>
    %high = ptx.ld "global.v2.b64" %second : (!global) -> vector<4xi32>
    %all = ptx.pack %low, %high : vector<4xi32> -> vector<2x4xi32>
    %zero = ptx.constant 0 : i32
    ptx.fallthrough ^loop(%all, %zero : vector<2x4xi32>, i32)
  ^loop(%v: vector<2x4xi32>, %i: i32):
    %e:8 = ptx.unpack %v : vector<2x4xi32> -> i32
    %turned = ptx.pack %e#1, %e#2, %e#3, %e#4, %e#5, %e#6, %e#7, %e#0 : i32 -> vector<2x4xi32>
    %next = ptx.add "s32" %i, 1 : (i32) -> i32
    %more = ptx.setp "lt.s32" %next, 3 : (i32) -> i1
    ptx.bra ^loop(%turned, %next : vector<2x4xi32>, i32) if %more
        else ^passing(%turned : vector<2x4xi32>) : (i1)
  ^passing(%same: vector<2x4xi32>):
    ptx.fallthrough ^done(%same : vector<2x4xi32>)
  ^done(%last: vector<2x4xi32>):
    %rows:2 = ptx.unpack %last : vector<2x4xi32> -> vector<4xi32>
    ptx.st "global.v4.b32" %p, %rows#0 : (!llvm.ptr<1>, vector<4xi32>)
    ptx.st "global.b128" %second, %rows#1 : (!global, vector<4xi32>)
    ptx.end
  }

  // GUARDS: 0 1 2 3 0 1 2 3 -1 -2 -3 -4 12 13
  ptx.kernel visible @guards(%p: !llvm.ptr<1>) {
    %tid = ptx.sreg "tid.x" : i32
    %yes = ptx.setp "eq.s32" %tid, 0 : (i32) -> i1
    %old = ptx.constant dense<[[-1, -2], [-3, -4]]> : vector<2x2xi32>
    %taken = ptx.ld "global.v4.b32" %p if %yes else %old
        : (!llvm.ptr<1>, i1, vector<2x2xi32>) -> vector<2x2xi32>
    %kept = ptx.ld "global.v4.b32" %p if not %yes else %old
        : (!llvm.ptr<1>, i1, vector<2x2xi32>) -> vector<2x2xi32>
    %at4 = ptx.address %p + 16 : !llvm.ptr<1> -> !global
    %at8 = ptx.address %p + 32 : !llvm.ptr<1> -> !global
    %at12 = ptx.address %p + 48 : !llvm.ptr<1> -> !global
    ptx.st "global.v4.b32" %at4, %taken if %yes : (!global, vector<2x2xi32>, i1)
    ptx.st "global.v4.b32" %at8, %kept : (!global, vector<2x2xi32>)
    ptx.st "global.v4.b32" %at12, %kept if not %yes : (!global, vector<2x2xi32>, i1)
    ptx.end
  }

  // Elements may be wider than what is moved, and several may share a register. The first word is
  // 0x03020100, the second 0x00010203.
  // BYTES: 50462976 66051 2 3 0 1 2 3 8
  ptx.kernel visible @bytes(%p: !llvm.ptr<1>) {
    %at1 = ptx.address %p + 4 : !llvm.ptr<1> -> !global
    %at4 = ptx.address %p + 16 : !llvm.ptr<1> -> !global
    %words = ptx.ld "global.v4.u32" %p : (!llvm.ptr<1>) -> vector<4xi32>
    ptx.st "global.v4.u8" %p, %words : (!llvm.ptr<1>, vector<4xi32>)
    %whole = ptx.ld "global.b32" %p : (!llvm.ptr<1>) -> vector<4xf8E5M2>
    %b:4 = ptx.unpack %whole : vector<4xf8E5M2> -> f8E5M2
    %reversed = ptx.pack %b#3, %b#2, %b#1, %b#0 : f8E5M2 -> vector<4xf8E5M2>
    ptx.st "global.v2.b16" %at1, %reversed : (!global, vector<4xf8E5M2>)
    %wide = ptx.ld "global.v4.u8" %p : (!llvm.ptr<1>) -> vector<4xi32>
    ptx.st "global.v4.u32" %at4, %wide : (!global, vector<4xi32>)
    ptx.end
  }

  // No constant vector becomes one literal.
  // CONSTANTS: 7 8 9 9 7 8 7 7 8
  ptx.kernel visible @constants(%p: !llvm.ptr<1>) {
    %at2 = ptx.address %p + 8 : !llvm.ptr<1> -> !global
    %at4 = ptx.address %p + 16 : !llvm.ptr<1> -> !global
    %at6 = ptx.address %p + 24 : !llvm.ptr<1> -> !global
    %pair = ptx.constant dense<[7, 8]> : vector<2xi32>
    %seven = ptx.ld "global.b32" %p : (!llvm.ptr<1>) -> i32
    %sum = ptx.add "s32" %seven, 7 : (i32) -> i32
    ptx.st "global.v2.b32" %p, %pair : (!llvm.ptr<1>, vector<2xi32>)
    %nines = ptx.mov "v2.b32" {9, 9} : () -> vector<2xi32>
    ptx.st "global.v2.b32" %at2, %nines : (!global, vector<2xi32>)
    %copy = ptx.mov "v2.b32" %pair : (vector<2xi32>) -> vector<2xi32>
    ptx.st "global.b64" %at4, %copy : (!global, vector<2xi32>)
    %both = ptx.mov "v2.b32" {%sum, %sum} : (i32, i32) -> vector<2xi32>
    ptx.st "global.v2.b32" %at6, %both : (!global, vector<2xi32>)
    ptx.end
  }

  // Loads see stores of other shapes, also in a local variable and a parameter.
  // FORWARDED: 0 1 2 3 1 0 0 1 3 2 10
  ptx.kernel visible @forwarded(%p: !llvm.ptr<1>) {
    %slot = ptx.var "slot" : !ptx.var<local align 16 b8[16]>
    %local = ptx.address %slot : !ptx.var<local align 16 b8[16]> -> !ptx.addr<local>
    %local1 = ptx.address %slot + 4 : !ptx.var<local align 16 b8[16]> -> !ptx.addr<local>
    %at2 = ptx.address %p + 8 : !llvm.ptr<1> -> !global
    %at4 = ptx.address %p + 16 : !llvm.ptr<1> -> !global
    %at6 = ptx.address %p + 24 : !llvm.ptr<1> -> !global
    %at8 = ptx.address %p + 32 : !llvm.ptr<1> -> !global
    %rows = ptx.ld "global.v2.b32" %p : (!llvm.ptr<1>) -> vector<2x2xf16>
    ptx.st "local.v2.b32" %local, %rows : (!ptx.addr<local>, vector<2x2xf16>)
    %first = ptx.ld "local.b32" %local : (!ptx.addr<local>) -> vector<1x2xf16>
    %second = ptx.ld "local.b32" %local1 : (!ptx.addr<local>) -> vector<2xf16>
    %row = ptx.unpack %first : vector<1x2xf16> -> vector<2xf16>
    ptx.st "global.v2.b32" %at4, {%second, %row} : (!global, vector<2xf16>, vector<2xf16>)
    %again = ptx.ld "global.b64" %p : (!llvm.ptr<1>) -> i64
    ptx.st "global.b64" %at6, %again : (!global, i64)

    %argument = ptx.var "argument" : !ptx.var<param align 8 b8[8]>
    %passed = ptx.address %argument : !ptx.var<param align 8 b8[8]> -> !ptx.addr<param>
    %pair = ptx.ld "global.v2.b32" %at2 : (!global) -> vector<2xi32>
    ptx.st "param.v2.b32" %passed, %pair : (!ptx.addr<param>, vector<2xi32>)
    %swapped = ptx.call @swap, (%argument) : (!ptx.var<param align 8 b8[8]>) -> vector<2xi32>
    ptx.st "global.v2.b32" %at8, %swapped : (!global, vector<2xi32>)
    ptx.end
  }

  ptx.func @swap(%pair: !ptx.var<param align 8 b8[8]>) -> vector<2xi32> {
    %at = ptx.address %pair : !ptx.var<param align 8 b8[8]> -> !ptx.addr<param>
    %v = ptx.ld "param.v2.b32" %at : (!ptx.addr<param>) -> vector<2xi32>
    %e:2 = ptx.unpack %v : vector<2xi32> -> i32
    %swapped = ptx.pack %e#1, %e#0 : i32 -> vector<2xi32>
    ptx.ret with %swapped : (vector<2xi32>)
  }

  // An index has 64 bits. The FP8 number 2.0 is the byte 64.
  // OTHER: 42 1 64 3
  ptx.kernel visible @other_types(%p: !llvm.ptr<1>) {
    %loaded = ptx.ld "global.u64" %p : (!llvm.ptr<1>) -> index
    %step = ptx.constant 40 : index
    %two = ptx.constant 2 : index
    %number = ptx.constant 2.0 : f8E4M3FN
    %more = ptx.add "u64" %step, %two : (index, index) -> index
    ptx.fallthrough ^next(%more, %number : index, f8E4M3FN)
  ^next(%i: index, %x: f8E4M3FN):
    %sum = ptx.add "u64" %loaded, %i : (index, index) -> index
    ptx.st "global.u64" %p, %sum : (!llvm.ptr<1>, index)
    %at2 = ptx.address %p + 8 : !llvm.ptr<1> -> !global
    ptx.st "global.b8" %at2, %x : (!global, f8E4M3FN)
    ptx.end
  }
}
