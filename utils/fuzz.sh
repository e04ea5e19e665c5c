#!/usr/bin/env bash
# Builds ptx-fuzz with sanitizers and runs one fuzzer. See docs/fuzzing.md.
set -euo pipefail
cd "$(dirname "$0")/.."

case ${1-} in
  import | run) target=$1 seeds=ptx ;;
  asm | image) target=$1 seeds=$1 ;;
  options)
    target=$1 seeds=$1
    # An argument may ask for any amount of memory.
    export ASAN_OPTIONS=max_allocation_size_mb=32
    ;;
  text | bytecode) target=mlir seeds=$1 ;;
  *)
    echo "usage: $0 import|text|bytecode|run|asm|options|image [libFuzzer's flags]" >&2
    exit 1
    ;;
esac

utils/setup.sh ptx-conformance ptx-opt
source utils/toolchain.sh
cmake -S . -B build-fuzz -G Ninja \
  -DMLIR_DIR="$llvm/lib/cmake/mlir" \
  -DCMAKE_C_COMPILER="$cc" -DCMAKE_CXX_COMPILER="$cxx" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld \
  -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -DMLIRPTX_SANITIZERS=fuzzer,address,undefined
ninja -C build-fuzz -j "$(nproc)" ptx-fuzz

[[ -d build-fuzz/seeds ]] || .venv/bin/python utils/write_fuzz_seeds.py build/bin build-fuzz/seeds
mkdir -p "build-fuzz/corpus/$1"
build-fuzz/bin/ptx-fuzz --target="$target" -artifact_prefix="build-fuzz/$1-" \
  -dict="build-fuzz/seeds/$seeds.dict" -max_len=4096 -max_total_time=900 -timeout=60 \
  -print_final_stats=1 "${@:2}" "build-fuzz/corpus/$1" "build-fuzz/seeds/$seeds"
