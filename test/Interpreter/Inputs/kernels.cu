// Kernels whose results compiled.py works out again on the host.

#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda_fp16.h>

extern "C" __global__ void reduce(const int *in, int n, int *sum) {
  __shared__ int ofWarp[32];
  int value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    value += in[i];
  for (int step = 16; step > 0; step /= 2)
    value += __shfl_down_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < blockDim.x / 32)
    atomicAdd(sum, ofWarp[threadIdx.x]);
}

// Tiles of several warps meet in reserved shared memory.
extern "C" __global__ void tiles(int *data) {
  namespace cg = cooperative_groups;
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  data[threadIdx.x] = cg::reduce(tile, data[threadIdx.x], cg::plus<int>());
}

extern "C" __global__ void scan(long long *data) {
  extern __shared__ long long sums[];
  sums[threadIdx.x] = data[threadIdx.x];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    long long before = threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
    __syncthreads();
    sums[threadIdx.x] += before;
  }
  data[threadIdx.x] = sums[threadIdx.x];
}

extern "C" __global__ void transpose(const float *in, float *out, int rows,
                                     int columns) {
  __shared__ float tile[16][17];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 16,
      top = blockIdx.y * 16;
  if (top + y < rows && left + x < columns)
    tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (left + y < columns && top + x < rows)
    out[(left + y) * rows + top + x] = tile[x][y];
}

// Each block is one warp, and computes a tile of 16 by 8.
extern "C" __global__ void product(const half *a, const half *b, float *c,
                                   int n, int k) {
  __shared__ __align__(16) half tileA[16][16], tileB[16][8];
  int lane = threadIdx.x, top = blockIdx.y * 16, left = blockIdx.x * 8;
  unsigned rowA = __cvta_generic_to_shared(&tileA[lane % 16][lane / 16 * 8]);
  unsigned rowB = __cvta_generic_to_shared(tileB[lane % 16]);
  float d[4] = {};
  for (int at = 0; at < k; at += 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(rowA),
                 "l"(a + (top + lane % 16) * k + at + lane / 16 * 8));
    if (lane < 16)
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(rowB),
                   "l"(b + (at + lane) * n + left));
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncwarp();
    unsigned x[4], y[2];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(rowA));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                 : "=r"(y[0]), "=r"(y[1])
                 : "r"(rowB));
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]),
                   "r"(y[1]));
    __syncwarp();
  }
  for (int i = 0; i < 4; ++i)
    c[(top + lane / 4 + i / 2 * 8) * n + left + lane % 4 * 2 + i % 2] = d[i];
}

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

struct Shape {
  __device__ virtual int area(int side) const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int area(int side) const override { return side * side; }
};
struct Spiral : Shape {
  __device__ int area(int side) const override { return fibonacci(side % 12); }
};

extern "C" __global__ void objects(int *out) {
  Shape *shape =
      threadIdx.x % 3 ? static_cast<Shape *>(new Square) : new Spiral;
  out[threadIdx.x] = shape->area(threadIdx.x);
  delete shape;
  if (threadIdx.x == 9)
    printf("%s|%-4d|%#llx|%6.2f|%c|100%%\n", "nine", out[9], 1ull << 40,
           3.14159, 'z');
}

extern "C" __global__ void doubt() { assert(threadIdx.x < 5); }
