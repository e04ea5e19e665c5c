// Kernels for the cost of --check. Each reads `in` and writes `out`.
#include <cstdint>
#include <cuda_fp16.h>
#include <mma.h>

#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out)

constexpr int side = 512;

// A product of square matrices, in tiles of 32 by 32 with one thread for each result.
KERNEL(gemm) {
  __shared__ float a[32][32], b[32][32];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
  float sum = 0;
  for (int start = 0; start < side; start += 32) {
    a[y][x] = in[row * side + start + x];
    b[y][x] = in[(side + start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * side + column] = sum;
}

// The same in tiles of 64 by 64 on tensor cores, with four warps.
KERNEL(tensor_gemm) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half a[64][32], b[32][64];
  int t = threadIdx.x, warp = t / 32, top = blockIdx.y * 64, left = blockIdx.x * 64;
  fragment<accumulator, 16, 16, 16, float> sums[4];
  for (auto &sum : sums)
    fill_fragment(sum, 0);
  for (int start = 0; start < side; start += 32) {
    for (int i = t; i < 64 * 32; i += 128) {
      a[i / 32][i % 32] = in[(top + i / 32) * side + start + i % 32];
      b[i / 64][i % 64] = in[(side + start + i / 64) * side + left + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> rows;
      load_matrix_sync(rows, &a[warp * 16][k], 32);
      for (int n = 0; n < 4; ++n) {
        fragment<matrix_b, 16, 16, 16, half, row_major> columns;
        load_matrix_sync(columns, &b[k][n * 16], 64);
        mma_sync(sums[n], rows, columns, sums[n]);
      }
    }
    __syncthreads();
  }
  for (int n = 0; n < 4; ++n)
    store_matrix_sync(&out[(top + warp * 16) * side + left + n * 16], sums[n], side, mem_row_major);
}

// Attention with a running softmax. Each thread has one query, and the block shares tiles of keys
// and values.
KERNEL(attention) {
  constexpr int length = 2048, depth = 32, tile = 32;
  __shared__ float keys[tile][depth], values[tile][depth];
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float query[depth], total[depth] = {}, peak = -1e30f, mass = 0;
  for (int d = 0; d < depth; ++d)
    query[d] = in[row * depth + d];
  for (int start = 0; start < length; start += tile) {
    for (int i = threadIdx.x; i < tile * depth; i += blockDim.x) {
      keys[i / depth][i % depth] = in[(length + start) * depth + i];
      values[i / depth][i % depth] = in[(2 * length + start) * depth + i];
    }
    __syncthreads();
#pragma unroll 1
    for (int key = 0; key < tile; ++key) {
      float score = 0;
      for (int d = 0; d < depth; ++d)
        score += query[d] * keys[key][d];
      float higher = fmaxf(peak, score), decay = __expf(peak - higher), weight = __expf(score - higher);
      for (int d = 0; d < depth; ++d)
        total[d] = total[d] * decay + weight * values[key][d];
      peak = higher, mass = mass * decay + weight;
    }
    __syncthreads();
  }
  for (int d = 0; d < depth; ++d)
    out[row * depth + d] = total[d] / mass;
}

// Each thread writes a word. Each block then counts itself, and the last reads what all wrote, so
// it must come to know of every thread.
KERNEL(last_block) {
  __shared__ bool isLast;
  uint32_t threads = gridDim.x * blockDim.x, thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[1 + thread] = in[thread % side];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    isLast = atomicAdd(reinterpret_cast<unsigned *>(out), 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  for (uint32_t i = threadIdx.x; isLast && i < threads; i += blockDim.x)
    out[1 + i] += 1;
}
