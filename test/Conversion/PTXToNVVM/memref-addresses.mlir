// Word n of the buffer starts out as n. Our pipeline passes the memref as a descriptor.
// RUN: %python -c 'import array; array.array("i", range(16)).tofile(open("%t.in", "wb"))'
// DEFINE: %{memref} = --arg=u64:0 --arg=buf:%t.in:- --arg=u64:0 --arg=u64:4 --arg=u64:4 \
// DEFINE:   --arg=u64:4 --arg=u64:1
// DEFINE: %{check} = ptx-run %t.ptx %{memref} --arg=u32:1 | %words | FileCheck %s
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{check}
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: ptx-opt %s --affine-scalrep --mem2reg --sroa --canonicalize --cse --ptx-eliminate-loads \
// RUN:   --emit=nvptx -o %t.ptx && %{check}

// REDEFINE: %{memref} = --arg=buf:%t.in:-
// DEFINE: %{before} = ptx-opt %s --expand-strided-metadata --lower-affine
// DEFINE: %{after} = --reconcile-unrealized-casts --emit=nvptx -o %t.ptx
// RUN: %{before} --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv %{after} && %{check}
// RUN: %{before} --convert-gpu-to-nvvm='use-bare-ptr-memref-call-conv index-bitwidth=32' \
// RUN:   %{after} && %{check}

// CHECK: 7 10 14 21 7 5 6 7 8 9 10 11 12 13 14 15
// PTX: ld.global.b32 %r{{[0-9]+}}, [%rd{{[0-9]+}}+12];
// PTX: ld.global.b32 %r{{[0-9]+}}, [%rd{{[0-9]+}}+40];

!matrix = memref<4x4xi32, 1>
!global = !ptx.addr<global>

gpu.module @m [#nvvm.target<chip = "sm_80">] {
  gpu.func @k(%m: !matrix, %n: i32)
      workgroup(%tile: memref<2x2xvector<2xi16>, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %one = arith.index_cast %n : i32 to index

    // Constant indices and a static offset join the instruction's offset.
    %at7 = ptx.address %m[%one, %c2] + 4 : !matrix -> !global
    %seven = ptx.ld "global.b32" %at7 : (!global) -> i32
    %corner = memref.subview %m[2, 1] [2, 2] [1, 1]
        : !matrix to memref<2x2xi32, strided<[4, 1], offset: 9>, 1>
    %at10 = ptx.address %corner[%c0, %c1] : memref<2x2xi32, strided<[4, 1], offset: 9>, 1> -> !global
    %ten = ptx.ld "global.b32" %at10 : (!global) -> i32

    // The offset and the strides may be dynamic, and the address may be passed on.
    %two = arith.addi %one, %one : index
    %view = memref.subview %m[%one, %one] [2, 2] [%two, %one]
        : !matrix to memref<2x2xi32, strided<[?, ?], offset: ?>, 1>
    %at14 = ptx.address %view[%one, %c1] : memref<2x2xi32, strided<[?, ?], offset: ?>, 1> -> !global
    %is_one = arith.cmpi eq, %one, %c1 : index
    %chosen = arith.select %is_one, %at14, %at7 : !global
    %fourteen = ptx.ld "global.b32" %chosen : (!global) -> i32

    // A buffer that is written only through an address is written all the same.
    %private = memref.alloca() : memref<i32>
    affine.store %seven, %private[] : memref<i32>
    %cell = ptx.address %private[] : memref<i32> -> !ptx.addr<generic>
    %old = ptx.ld "b32" %cell : (!ptx.addr<generic>) -> i32
    %sum = arith.addi %old, %fourteen : i32
    ptx.st "b32" %cell, %sum : (!ptx.addr<generic>, i32)
    %new = affine.load %private[] : memref<i32>

    %shared = ptx.address %tile[%one, %c1]
        : memref<2x2xvector<2xi16>, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
    ptx.st "shared.b32" %shared, %seven : (!ptx.addr<shared>, i32)
    %halves = memref.load %tile[%c1, %c1] : memref<2x2xvector<2xi16>, #gpu.address_space<workgroup>>
    %at4 = ptx.address %m[%c1, %c0] : !matrix -> !global
    ptx.st "global.b32" %at4, %halves : (!global, vector<2xi16>)

    memref.store %seven, %m[%c0, %c0] : !matrix
    memref.store %ten, %m[%c0, %c1] : !matrix
    memref.store %fourteen, %m[%c0, %c2] : !matrix
    memref.store %new, %m[%c0, %c3] : !matrix
    gpu.return
  }
}
