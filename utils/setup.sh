#!/usr/bin/env bash
# Installs what is missing, then builds the given targets, or all of them.
set -euo pipefail
cd "$(dirname "$0")/.."

source utils/toolchain.sh

if ! cmp -s utils/requirements.txt .venv/requirements.txt; then
  python3 -m venv .venv
  .venv/bin/pip install -q -r utils/requirements.txt
  cp utils/requirements.txt .venv/requirements.txt
fi
# Only ptxas and libdevice are wanted of these. 13.4 is the first that knows PTX 9.4.
mkdir -p build/bin
for wanted in nvidia-cuda-nvcc:ptxas nvidia-nvvm:libdevice.10.bc; do
  package=${wanted%:*} file=${wanted#*:}
  if [[ -z $(find -H .venv -name "$file" -type f -print -quit) ]]; then
    .venv/bin/pip install -q --no-deps "$package==13.4.92" ||
      .venv/bin/pip install -q --no-deps "$package>=13.2"
  fi
  ln -sfr "$(find -H .venv -name "$file" -type f -print -quit)" "build/bin/$file"
done
# The libraries of ptx-exec are built against these headers.
for wanted in nvidia-cuda-runtime:cudaTypedefs.h nvidia-cuda-crt:host_runtime.h; do
  package=${wanted%:*} file=${wanted#*:}
  if [[ -z $(find -H .venv -name "$file" -type f -print -quit) ]]; then
    .venv/bin/pip install -q --no-deps "$package==13.4.92" ||
      .venv/bin/pip install -q --no-deps "$package==13.*"
  fi
done

if [[ ! -f build/build.ninja ]]; then
  cmake -S . -B build -G Ninja \
    -DMLIR_DIR="$llvm/lib/cmake/mlir" \
    -DCMAKE_C_COMPILER="$cc" -DCMAKE_CXX_COMPILER="$cxx" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld \
    -DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=lld -DMLIRPTX_PYTHON=ON \
    -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG'
fi
ninja -C build -j "$(nproc)" "$@"
