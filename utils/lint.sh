#!/usr/bin/env bash
# Runs the formatters and linters on all code. It needs a finished build.
set -euo pipefail
cd "$(dirname "$0")/.."

# Other versions format and warn differently.
if [[ -d .conda ]] || ! command -v clang-format-22 clang-tidy-22 >/dev/null; then
  echo "error: linting needs a build with Debian's LLVM 22" >&2
  exit 1
fi

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
.venv/bin/ruff format --check .
.venv/bin/ruff check .
# The build tree has the package together with the stub of its extension.
files '*.py' ':!python' ':!test' | xargs -0 .venv/bin/mypy build/python/mlir_ptx
files '*.c' '*.cpp' ':!examples/downstream' | xargs -0 .venv/bin/python utils/tidy.py
# That is a project of its own, so the build has no commands for it.
files 'examples/downstream/*.cpp' | xargs -0 -I{} -P "$(nproc)" clang-tidy-22 --quiet {} -- \
  -std=c++17 -Iinclude -isystembuild/include -isystem/usr/lib/llvm-22/include -isystembuild/test/rewrites
