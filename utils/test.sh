#!/usr/bin/env bash
# Builds everything and runs the tests. Arguments go to lit, as in `--filter=Target`.
set -euo pipefail
cd "$(dirname "$0")/.."
utils/setup.sh
source utils/toolchain.sh

rm -f build/results.json
"$llvm/bin/lit" -sv -o build/results.json "$@" build/test || true
.venv/bin/python utils/summarize_tests.py build/results.json
