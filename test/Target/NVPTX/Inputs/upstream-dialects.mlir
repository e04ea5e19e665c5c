// Each kernel reads the 8 x 8 matrices %a and %b, and writes to %c. A warp runs
// it. `run_upstream_dialects.py` has the expected results.
!matrix = memref<8x8xf32>
!shared = memref<8x8xf32, #gpu.address_space<workgroup>>
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]}

gpu.module @kernels [#nvvm.target<chip = "sm_80">] attributes {
    dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} {
  gpu.func @contract(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %0 = index.constant 0
    %pad = ub.poison : f32
    %zero = arith.constant dense<0.0> : vector<4x2xf32>
    %x = vector.transfer_read %a[%0, %0], %pad {in_bounds = [true, true]} : !matrix, vector<4x8xf32>
    %y = vector.transfer_read %b[%0, %0], %pad {in_bounds = [true, true]} : !matrix, vector<8x2xf32>
    %z = vector.contract #product %x, %y, %zero : vector<4x8xf32>, vector<8x2xf32> into vector<4x2xf32>
    vector.transfer_write %z, %c[%0, %0] : vector<4x2xf32>, !matrix
    gpu.return
  }

  gpu.func @padded_transpose(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %0 = arith.constant 0 : index
    %6 = arith.constant 6 : index
    %pad = arith.constant 9.0 : f32
    %x = vector.transfer_read %a[%6, %6], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
        : !matrix, vector<3x4xf32>
    vector.transfer_write %x, %c[%0, %0] : vector<3x4xf32>, !matrix
    gpu.return
  }

  gpu.func @reductions(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = arith.constant 2 : index
    %zero = arith.constant dense<0.0> : vector<4xf32>
    %x = vector.load %a[%0, %0] : !matrix, vector<8xf32>
    %pad = arith.constant 0.0 : f32
    %tile = vector.transfer_read %b[%0, %0], %pad : !matrix, vector<4x4xf32>
    %rows = vector.multi_reduction <add>, %tile, %zero [1] : vector<4x4xf32> to vector<4xf32>
    %columns = vector.multi_reduction <maximumf>, %tile, %zero [0] : vector<4x4xf32> to vector<4xf32>
    %both = vector.interleave %rows, %columns : vector<4xf32> -> vector<8xf32>
    vector.store %both, %c[%0, %0] : !matrix, vector<8xf32>
    %least = vector.reduction <minnumf>, %x : vector<8xf32> into f32
    memref.store %least, %c[%1, %0] : !matrix
    %sums:2 = vector.scan <add>, %tile, %zero {inclusive = true, reduction_dim = 0}
        : vector<4x4xf32>, vector<4xf32>
    vector.transfer_write %sums#0, %c[%2, %0] : vector<4x4xf32>, !matrix
    gpu.return
  }

  gpu.func @masks(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %0 = arith.constant 0 : index
    %7 = arith.constant 7 : index
    %pad = arith.constant 5.0 : f32
    %one = gpu.grid_dim x
    %three = affine.apply affine_map<()[n] -> (n + 2)>()[%one]
    %mask = vector.create_mask %one, %three : vector<2x4xi1>
    %x = vector.mask %mask {
      vector.transfer_read %a[%0, %0], %pad : !matrix, vector<2x4xf32>
    } : vector<2x4xi1> -> vector<2x4xf32>
    vector.transfer_write %x, %c[%0, %0] : vector<2x4xf32>, !matrix
    %row_mask = vector.create_mask %three : vector<4xi1>
    %steps = vector.step : vector<4xindex>
    %twice = arith.addi %steps, %steps : vector<4xindex>
    %other = vector.broadcast %pad : f32 to vector<4xf32>
    %y = vector.gather %b[%0, %0][%twice], %row_mask, %other
        : !matrix, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %c[%7, %0], %row_mask, %y : !matrix, vector<4xi1>, vector<4xf32>
    %sum = vector.mask %row_mask {
      vector.reduction <add>, %y : vector<4xf32> into f32
    } : vector<4xi1> -> f32
    memref.store %sum, %c[%7, %7] : !matrix
    gpu.return
  }

  gpu.func @functions(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %0 = arith.constant 0 : index
    %pad = arith.constant 0.0 : f32
    %x = vector.transfer_read %a[%0, %0], %pad : !matrix, vector<2x2xf32>
    %y = vector.transfer_read %b[%0, %0], %pad : !matrix, vector<2x2xf32>
    %e = math.exp %x : vector<2x2xf32>
    %t = math.tanh %y : vector<2x2xf32>
    %r = math.sqrt %e : vector<2x2xf32>
    %l = math.log1p %e : vector<2x2xf32>
    %z = math.fma %r, %t, %l : vector<2x2xf32>
    vector.transfer_write %z, %c[%0, %0] : vector<2x2xf32>, !matrix
    %first = vector.extract %x[0, 0] : f32 from vector<2x2xf32>
    %sine = llvm.intr.sin(%first) : (f32) -> f32
    affine.store %sine, %c[7, 7] : !matrix
    gpu.return
  }

  gpu.func @views(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %part = memref.subview %a[1, 0] [3, 4] [2, 2] : !matrix to memref<3x4xf32, strided<[16, 2], offset: 8>>
    %corner = memref.subview %c[0, 4] [3, 4] [1, 1] : !matrix to memref<3x4xf32, strided<[8, 1], offset: 4>>
    memref.copy %part, %corner
        : memref<3x4xf32, strided<[16, 2], offset: 8>> to memref<3x4xf32, strided<[8, 1], offset: 4>>
    %flat = memref.collapse_shape %b [[0, 1]] : !matrix into memref<64xf32>
    %wide = memref.expand_shape %flat [[0, 1]] output_shape [4, 16] : memref<64xf32> into memref<4x16xf32>
    %last = memref.reinterpret_cast %c to offset: [56], sizes: [8], strides: [1]
        : !matrix to memref<8xf32, strided<[1], offset: 56>>
    affine.for %i = 0 to 4 {
      %x = affine.load %wide[%i, %i * 3] : memref<4x16xf32>
      affine.store %x, %last[%i * 2] : memref<8xf32, strided<[1], offset: 56>>
    }
    gpu.return
  }

  gpu.func @collectives(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %lane = gpu.lane_id
    %at:2 = affine.delinearize_index %lane into (4, 8) : index, index
    %x = memref.load %a[%at#0, %at#1] : !matrix
    %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
    %most = gpu.subgroup_reduce maximumf %x : (f32) -> f32
    %row = gpu.subgroup_reduce add %x cluster(size = 8) : (f32) -> f32
    %one = arith.constant 1 : i32
    %all = arith.constant 32 : i32
    %other, %valid = gpu.shuffle xor %x, %one, %all : f32
    %p = ptx.fma "rn.f32" %sum, %most, %row : (f32, f32, f32) -> f32
    %q = arith.addf %p, %other : f32
    memref.store %q, %c[%at#0, %at#1] : !matrix
    gpu.return
  }

  gpu.func @dynamic_shared(%a: !matrix, %b: !matrix, %c: !matrix)
      workgroup(%odd: memref<3xi8, #gpu.address_space<workgroup>>) kernel {
    %0 = arith.constant 0 : index
    %7 = arith.constant 7 : index
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %tile = memref.view %bytes[%0][] : memref<?xi8, #gpu.address_space<workgroup>> to !shared
    %lane = gpu.thread_id x
    %4 = arith.constant 4 : index
    %row = index.divu %lane, %4
    %half = affine.apply affine_map<()[l] -> (l mod 2 * 4)>()[%lane]
    %copy = nvgpu.device_async_copy %a[%row, %half], %tile[%row, %half], 4 : !matrix to !shared
    %group = nvgpu.device_async_create_group %copy
    nvgpu.device_async_wait %group
    gpu.barrier
    %mirrored = index.sub %7, %row
    %x = vector.load %tile[%mirrored, %half] : !shared, vector<4xf32>
    vector.store %x, %c[%row, %half] : !matrix, vector<4xf32>
    gpu.return
  }

  gpu.func @other_widths(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %lane = gpu.lane_id
    %at:2 = affine.delinearize_index %lane into (4, 8) : index, index
    %x = memref.load %a[%at#0, %at#1] : !matrix
    %wide = arith.extf %x : f32 to f64
    %sum = gpu.subgroup_reduce add %wide : (f64) -> f64
    %half = arith.truncf %x : f32 to f16
    %pair = vector.broadcast %half : f16 to vector<2xf16>
    %one = arith.constant 1 : i32
    %size = gpu.subgroup_size : index
    %warps = gpu.num_subgroups : index
    %threads = index.mul %size, %warps
    %all = index.castu %threads : index to i32
    %other, %valid = gpu.shuffle xor %pair, %one, %all : vector<2xf16>
    %start = arith.truncf %sum : f64 to f32
    %dot = vector.contract {
        indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]} %pair, %other, %start : vector<2xf16>, vector<2xf16> into f32
    memref.store %dot, %c[%at#0, %at#1] : !matrix
    %1 = arith.constant 1 : index
    %5 = arith.constant 5 : index
    %rows = vector.load %b[%1, %5] : !matrix, vector<2x3xf32>
    vector.store %rows, %c[%5, %1] : !matrix, vector<2x3xf32>
    gpu.return
  }

  gpu.func @messages(%a: !matrix, %b: !matrix, %c: !matrix) kernel {
    %lane = gpu.thread_id x
    %32 = arith.constant 32 : index
    %is_inside = index.cmp ult(%lane, %32)
    cf.assert %is_inside, "too many threads"
    %5 = arith.constant 5 : index
    %is_chosen = index.cmp eq(%lane, %5)
    scf.if %is_chosen {
      %number = index.castu %lane : index to i32
      gpu.printf "lane %d\n", %number : i32
    }
    gpu.return
  }
}
