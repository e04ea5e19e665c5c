#!/usr/bin/env bash
# Builds everything and runs the tests. Arguments go to lit, as in `--filter=Target`.
set -euo pipefail
cd "$(dirname "$0")/.."
utils/setup.sh

rm -f build/results.json
/usr/lib/llvm-22/bin/lit -sv -o build/results.json "$@" build/test || true
.venv/bin/python utils/summarize_tests.py build/results.json
