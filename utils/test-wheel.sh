#!/usr/bin/env bash
# Builds the wheel into build-wheel/dist, and tests it in a new virtual environment outside the
# checkout. After utils/setup.sh, ccache holds all that it compiles.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
source utils/toolchain.sh

rm -rf build-wheel/dist
MLIR_DIR=$llvm/lib/cmake/mlir CC=$cc CXX=$cxx LDFLAGS=-fuse-ld=lld \
  CMAKE_ARGS=-DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  .venv/bin/pip wheel -q --no-build-isolation --no-deps -w build-wheel/dist .

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH
"$root/.venv/bin/python" -m venv venv
venv/bin/pip install -q --no-compile -c "$root/utils/requirements.txt" \
  "$root"/build-wheel/dist/*.whl pytest
ln -s "$root/build/bin/ptxas" venv/bin
export PATH=$scratch/venv/bin:$PATH

# What a minimal Debian system has, and our own driver.
usual='^(ld-linux.*|lib(c|cuda|m|z|zstd|dl|rt|pthread|gcc_s|stdc\+\+)\.so.*)$'
needed=$("$llvm/bin/llvm-objdump" -p venv/bin/ptx-exec venv/lib/ptx-exec/* \
  venv/lib/*/site-packages/mlir_ptx/_native*.so | awk '$1 == "NEEDED" { print $2 }')
if [[ $llvm == "$root/.conda" ]]; then
  echo "note: this wheel loads shared libraries from .conda, so it works only on this machine"
elif grep -Ev "$usual" <<<"$needed"; then
  echo "error: the wheel needs the shared libraries above" >&2
  exit 1
fi

saxpy=$root/examples/saxpy.ptx
ptx-opt "$saxpy" --emit=ptx | cmp - "$saxpy"
ptx-opt "$root/examples/vector-add.mlir" --emit=cubin -o vector-add.cubin
python -c 'import numpy; numpy.save("x.npy", numpy.float32([1, 2]))'
ptx-run "$saxpy" --block=2 --arg=u32:2 --arg=f32:3 --arg=buf:x.npy --arg=buf:x.npy:y.npy
python -c 'import numpy; assert numpy.load("y.npy").tolist() == [4, 8]'
ptx-exec --rewrite='ptx-opt --ptx-optimize' "$root/build/bin/ptx-driver-test" memory \
  "$root/test/Runtime/Driver/Inputs/kernels.ptx"
ls "$(ptx-exec --print-library-dir)"/{libcuda.so.1,libcudart.so.13,libmlir_cuda_runtime.so} >/dev/null
PYTHONDONTWRITEBYTECODE=1 python -m pytest -q -p no:cacheprovider "$root/test/Python"
