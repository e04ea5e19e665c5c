#!/usr/bin/env bash
# Builds ptx-opt and shows its main job on the examples.
set -euo pipefail
cd "$(dirname "$0")/.."
utils/setup.sh ptx-opt >&2
PATH=$PWD/build/bin:$PATH

step() { printf '\n== %s\n$ %s\n' "$1" "$2" && eval "$2"; }

step 'A kernel from nvcc, as ptx ops' 'ptx-opt examples/saxpy.ptx'
step 'Through MLIR text and back to the same bytes' \
  'ptx-opt --keep-layout examples/saxpy.ptx | ptx-opt --emit=ptx | cmp - examples/saxpy.ptx && echo identical'
step 'An MLIR kernel, lowered through NVVM to PTX' 'ptx-opt examples/warp-reduce.mlir --emit=nvptx'
step 'ptxas assembles it' \
  'ptx-opt examples/warp-reduce.mlir --emit=cubin -o build/warp-reduce.cubin && wc -c build/warp-reduce.cubin'
