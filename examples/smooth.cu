// smooth.ptx is the output of `nvcc -arch=sm_80 -lineinfo -ptx smooth.cu`, without the file's folder.
__device__ float median(float a, float b, float c) {
  return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
}

__global__ void smooth(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 2 < n)
    y[i] = median(x[i], x[i + 1], x[i + 2]);
}
