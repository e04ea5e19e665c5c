#!/usr/bin/env bash
# Runs the formatters and linters on all code. It needs a finished build.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
.venv/bin/ruff format --check .
.venv/bin/ruff check .
# The build tree has the package together with the stub of its extension.
files '*.py' ':!python' ':!test' | xargs -0 .venv/bin/mypy build/python/mlir_ptx
# Generated code counts as a system header, which clang-tidy skips.
tidy=(clang-tidy-22 --quiet --extra-arg="-isystem$PWD/build/include")
files '*.c' '*.cpp' ':!examples/downstream' | xargs -0 -n 1 -P "$(nproc)" "${tidy[@]}" -p build
# That is a project of its own, so the build has no commands for it.
files 'examples/downstream/*.cpp' | xargs -0 -I{} -P "$(nproc)" "${tidy[@]}" {} -- \
  -std=c++17 -Iinclude -isystem/usr/lib/llvm-22/include -isystembuild/test/rewrites
