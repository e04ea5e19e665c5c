// out = softmax(q * transpose(k) / 4) * v, for 16 keys with 16 features each.
// One warp takes a tile of 16 queries. Launch it on 2 blocks of 32 threads.
//
// In the fragments of `mma`, a lane holds pairs of adjacent elements: those of
// the rows `group` and `group + 8` that start in the columns `pair` and
// `pair + 8`. So the four lanes of a group share their two rows.
!tile = memref<16x16xf16, strided<[16, 1], offset: ?>>
!result = memref<16x16xf32, strided<[16, 1], offset: ?>>
!pair = vector<2xf16>

gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  gpu.func @attention(%q: memref<32x16xf16>, %k: memref<16x16xf16>, %v: memref<16x16xf16>,
                      %out: memref<32x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %lane = gpu.thread_id x
    %block = gpu.block_id x
    %top = affine.apply affine_map<()[block] -> (block * 16)>()[%block]
    %group = affine.apply affine_map<()[lane] -> (lane floordiv 4)>()[%lane]
    %pair = affine.apply affine_map<()[lane] -> (lane mod 4 * 2)>()[%lane]
    %group8 = arith.addi %group, %c8 : index
    %pair8 = arith.addi %pair, %c8 : index
    %q_tile = memref.subview %q[%top, 0] [16, 16] [1, 1] : memref<32x16xf16> to !tile
    %out_tile = memref.subview %out[%top, 0] [16, 16] [1, 1] : memref<32x16xf32> to !result

    // The scores, for eight keys at a time. A row of k is a column of its transpose.
    %q0 = vector.load %q_tile[%group, %pair] : !tile, !pair
    %q1 = vector.load %q_tile[%group8, %pair] : !tile, !pair
    %q2 = vector.load %q_tile[%group, %pair8] : !tile, !pair
    %q3 = vector.load %q_tile[%group8, %pair8] : !tile, !pair
    %k0 = vector.load %k[%group, %pair] : memref<16x16xf16>, !pair
    %k1 = vector.load %k[%group, %pair8] : memref<16x16xf16>, !pair
    %k2 = vector.load %k[%group8, %pair] : memref<16x16xf16>, !pair
    %k3 = vector.load %k[%group8, %pair8] : memref<16x16xf16>, !pair
    %zero = arith.constant 0.0 : f32
    %s:4 = ptx.mma "sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        {%q0, %q1, %q2, %q3}, {%k0, %k1}, {%zero, %zero, %zero, %zero}
        : (!pair, !pair, !pair, !pair, !pair, !pair, f32, f32, f32, f32) -> (f32, f32, f32, f32)
    %t:4 = ptx.mma "sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        {%q0, %q1, %q2, %q3}, {%k2, %k3}, {%zero, %zero, %zero, %zero}
        : (!pair, !pair, !pair, !pair, !pair, !pair, f32, f32, f32, f32) -> (f32, f32, f32, f32)

    // The weights. They are laid out as the first factor of the next product.
    %upper_scores = vector.from_elements %s#0, %s#1, %t#0, %t#1 : vector<4xf32>
    %lower_scores = vector.from_elements %s#2, %s#3, %t#2, %t#3 : vector<4xf32>
    %upper = func.call @softmax(%upper_scores) : (vector<4xf32>) -> vector<4xf16>
    %lower = func.call @softmax(%lower_scores) : (vector<4xf32>) -> vector<4xf16>
    %p0 = vector.shuffle %upper, %lower [0, 1] : vector<4xf16>, vector<4xf16>
    %p1 = vector.shuffle %upper, %lower [4, 5] : vector<4xf16>, vector<4xf16>
    %p2 = vector.shuffle %upper, %lower [2, 3] : vector<4xf16>, vector<4xf16>
    %p3 = vector.shuffle %upper, %lower [6, 7] : vector<4xf16>, vector<4xf16>

    // The weighted values, for eight features at a time.
    scf.for %left = %c0 to %c16 step %c8 {
      %feature = arith.addi %left, %group : index
      %column = memref.subview %v[0, %feature] [16, 1] [1, 1]
          : memref<16x16xf16> to memref<16xf16, strided<[16], offset: ?>>
      %unused = ub.poison : f16
      %v0 = vector.transfer_read %column[%pair], %unused {in_bounds = [true]}
          : memref<16xf16, strided<[16], offset: ?>>, !pair
      %v1 = vector.transfer_read %column[%pair8], %unused {in_bounds = [true]}
          : memref<16xf16, strided<[16], offset: ?>>, !pair
      %o:4 = ptx.mma "sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
          {%p0, %p1, %p2, %p3}, {%v0, %v1}, {%zero, %zero, %zero, %zero}
          : (!pair, !pair, !pair, !pair, !pair, !pair, f32, f32, f32, f32) -> (f32, f32, f32, f32)
      %o_upper = vector.from_elements %o#0, %o#1 : vector<2xf32>
      %o_lower = vector.from_elements %o#2, %o#3 : vector<2xf32>
      %at = arith.addi %left, %pair : index
      vector.store %o_upper, %out_tile[%group, %at] : !result, vector<2xf32>
      vector.store %o_lower, %out_tile[%group8, %at] : !result, vector<2xf32>
    }
    gpu.return
  }

  // Each of the four lanes of a group brings a quarter of the row.
  func.func private @softmax(%scores: vector<4xf32>) -> vector<4xf16> {
    %scale = arith.constant dense<0.25> : vector<4xf32>
    %x = arith.mulf %scores, %scale : vector<4xf32>
    %max0 = vector.reduction <maxnumf>, %x : vector<4xf32> into f32
    %other0 = ptx.shfl.sync "bfly.b32" %max0, 1, 31, -1 : (f32) -> f32
    %max1 = arith.maxnumf %max0, %other0 : f32
    %other1 = ptx.shfl.sync "bfly.b32" %max1, 2, 31, -1 : (f32) -> f32
    %max = arith.maxnumf %max1, %other1 : f32
    %maxes = vector.broadcast %max : f32 to vector<4xf32>
    %shifted = arith.subf %x, %maxes : vector<4xf32>
    %e = math.exp %shifted : vector<4xf32>

    %sum0 = vector.reduction <add>, %e : vector<4xf32> into f32
    %other2 = ptx.shfl.sync "bfly.b32" %sum0, 1, 31, -1 : (f32) -> f32
    %sum1 = arith.addf %sum0, %other2 : f32
    %other3 = ptx.shfl.sync "bfly.b32" %sum1, 2, 31, -1 : (f32) -> f32
    %sum = arith.addf %sum1, %other3 : f32
    %sums = vector.broadcast %sum : f32 to vector<4xf32>
    %weights = arith.divf %e, %sums : vector<4xf32>
    %halves = arith.truncf %weights : vector<4xf32> to vector<4xf16>
    return %halves : vector<4xf16>
  }
}
