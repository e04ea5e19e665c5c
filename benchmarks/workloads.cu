// Kernels for the speed of the device. As C++, the same bodies are the scalar native baseline.
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out)
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#else
#define KERNEL(name) [[gnu::noinline]] void name(const float *in, float *out, uint32_t THREAD)
#endif

constexpr uint32_t numThreads = 1 << 16, depth = 2048;

// A hash of the thread's number.
KERNEL(integers) {
  uint32_t state = THREAD, sum = 0;
  for (uint32_t round = 0; round < 2 * depth; ++round) {
    state = state * 747796405 + round;
    state ^= state >> 15;
    sum += state & 0xff;
  }
  out[THREAD] = sum;
}

// The logistic map, until it comes near 1: neighbouring threads stop at different times.
KERNEL(divergent) {
  float x = (THREAD + 1) / (numThreads + 2.f);
  uint32_t rounds = 0;
  for (; rounds < 4 * depth && x < 0.9999998f; ++rounds)
    x = 4 * fmaf(-x, x, x);
  out[THREAD] = rounds;
}

// A convolution: one load is the same for a warp, and the other is coalesced.
KERNEL(loads) {
  float sum = 0;
  for (uint32_t tap = 0; tap < depth; ++tap)
    sum = fmaf(in[tap], in[THREAD + tap], sum);
  out[THREAD] = sum;
}

// The same with 256 bytes between the addresses of neighbouring threads.
KERNEL(gathers) {
  float sum = 0;
  for (uint32_t tap = 0; tap < depth; ++tap)
    sum = fmaf(in[tap], in[THREAD % 1024 * 64 + tap], sum);
  out[THREAD] = sum;
}

#ifndef __CUDACC__
#include <cstdio>
#include <map>
#include <string>

// Reads the input from the file argv[2], and prints the output of the kernel argv[1].
int main(int, char **argv) {
  static float in[numThreads + depth], out[numThreads];
  if (fread(in, sizeof in, 1, fopen(argv[2], "rb")) != 1)
    return 1;
  auto *kernel = std::map<std::string, decltype(&loads)>{
      {"integers", integers}, {"divergent", divergent}, {"loads", loads}, {"gathers", gathers}}[argv[1]];
  for (uint32_t thread = 0; thread < numThreads; ++thread)
    kernel(in, out, thread);
  fwrite(out, sizeof out, 1, stdout);
}
#endif
