// A descriptor takes its address from a memref, a passed address, a pointer or an integer. Each
// pair of words is a descriptor, less the field of the tile's own address.
// DEFINE: %{check} = ptx-run %t.ptx --arg=zeros:32:- --arg=u32:1 | %words | FileCheck %s
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{check}
// RUN: ptx-opt %s --ptx-expand --emit=nvptx -o %t.ptx && %{check}
// RUN: ptx-opt %s --convert-scf-to-cf --convert-gpu-to-nvvm --reconcile-unrealized-casts \
// RUN:   --emit=nvptx -o %t.ptx && %{check}

// 0x10010, 0xC0000010; 0x10011, 0x80004020; 0x200004, 0x40104040; 0x80040, 0x10.
// CHECK: 65552 -1073741808 65553 -2147467232 2097156 1074806848 524352 16

!tile = memref<2x128xf16, 3>
!shared = !ptx.addr<shared>

gpu.module @m [#nvvm.target<chip = "sm_80">] {
  gpu.func @k(%out: !llvm.ptr<1>, %n: i32) workgroup(%tile: !tile {llvm.align = 256}) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %one = arith.index_cast %n : i32 to index
    %start = memref.extract_aligned_pointer_as_index %tile : !tile -> index
    %own = ptx.bfe "u64" %start, 4, 14 : (index) -> i64

    %row = ptx.address %tile[%one, %c0] : !tile -> !shared
    %d0 = ptx.wgmma_descriptor %row stride_offset(256) swizzle(32) : !shared
    %further = ptx.address %tile[%one, %c8] : !tile -> !shared
    %is_zero = arith.cmpi eq, %one, %c0 : index
    %chosen = scf.if %is_zero -> !shared {
      scf.yield %row : !shared
    } else {
      scf.yield %further : !shared
    }
    %d1 = ptx.tcgen05_descriptor %chosen stride_offset(512) swizzle(64) : !shared

    %number = ptx.shl "b32" %n, 6 : (i32) -> i32
    %wide = ptx.mul "wide.u32" %n, 512 : (i32) -> i64
    %d2 = ptx.tcgen05_descriptor %number stride_offset(1024) leading_address(%wide : i64)
        swizzle(128) : i32
    %pointer = ptx.add "u64" %wide, 512 : (i64) -> !llvm.ptr<3>
    %d3 = ptx.wgmma_descriptor %pointer stride_offset(256) leading_offset(128) : !llvm.ptr<3>

    %e0 = arith.subi %d0, %own : i64
    %e1 = arith.subi %d1, %own : i64
    %second = ptx.address %out + 16 : !llvm.ptr<1> -> !ptx.addr<global>
    ptx.st "global.v2.b64" %out, {%e0, %e1} : (!llvm.ptr<1>, i64, i64)
    ptx.st "global.v2.b64" %second, {%d2, %d3} : (!ptx.addr<global>, i64, i64)
    gpu.return
  }
}
