// Checks for programs in C and CUDA C++.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition);                  \
      exit(2);                                                                 \
    }                                                                          \
  } while (0)

#define OK(call) EXPECT((call) == cudaSuccess)

// The error is the last one until it has been read.
#define FAILS(call, error)                                                     \
  EXPECT((call) == (error) && cudaPeekAtLastError() == (error) &&              \
         cudaGetLastError() == (error) && cudaGetLastError() == cudaSuccess)
