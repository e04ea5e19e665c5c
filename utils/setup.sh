#!/usr/bin/env bash
# Installs what is missing on Debian, then builds the given targets, or all of them.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
  ccache clang-22 clang-format-22 clang-tidy-22 cmake graphviz libffi-dev libgmock-dev libgtest-dev
  liblz4-dev libmlir-22-dev libxml2-dev libz3-dev libzstd-dev lld-22 llvm-22-dev llvm-22-tools
  mlir-22-tools ninja-build python3 python3-dev python3-venv zlib1g-dev
)
missing=()
for package in "${packages[@]}"; do
  if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
if ((${#missing[@]})); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
fi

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

# Lets other checkouts share what ccache holds.
export CCACHE_BASEDIR=$PWD CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros
if [[ ! -f build/build.ninja ]]; then
  cmake -S . -B build -G Ninja \
    -DMLIR_DIR=/usr/lib/llvm-22/lib/cmake/mlir \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld \
    -DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=lld -DMLIRPTX_PYTHON=ON \
    -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG'
fi
ninja -C build -j "$(nproc)" "$@"
