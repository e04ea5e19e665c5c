#!/bin/sh
# Prints docs/ptx-exec-calls.md, given the build folder.
echo '# The calls of ptx-exec

Generated from the libraries by `test/Runtime/Driver/Inputs/list_calls.sh build`. A name stands for its newest
version, and for its variant with a per-thread default stream.'
for library in Driver:libcuda.so.1 Cudart:libcudart.so.13 MLIR:libmlir_cuda_runtime.so; do
  printf '\n## %s\n\n' "${library#*:}"
  cat "$1/lib/Runtime/${library%:*}/generated/Calls.md"
done
