# Sourced by the other scripts. Installs MLIR and the build's tools if they are missing. Sets `cc`
# and `cxx` to the compilers, and `llvm` to the folder whose bin/ has lit and whose lib/ has MLIR.
#
# They come from Debian if it offers them, and else from conda-forge into .conda. To choose
# conda-forge, set MLIRPTX_CONDA to the version of MLIR, such as 21, before the first build.
# shellcheck shell=bash

debian_packages=(
  ccache clang-22 clang-format-22 clang-tidy-22 cmake graphviz libffi-dev libgmock-dev libgtest-dev
  libjemalloc-dev liblz4-dev libmlir-22-dev libxml2-dev libz3-dev libzstd-dev lld-22 llvm-22-dev
  llvm-22-tools mlir-22-tools ninja-build python3 python3-dev python3-venv zlib1g-dev
)

# Fails if this system does not offer the packages.
install_from_debian() {
  command -v apt-get >/dev/null || return 1
  local package missing=() as_root=()
  for package in "${debian_packages[@]}"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y --no-install-recommends "${missing[@]}"
}

install_from_conda() {
  local installer version
  if ! installer=$(command -v micromamba || command -v conda); then
    cat >&2 <<EOF
error: without Debian's packages, MLIR comes from conda-forge, but neither micromamba nor conda is
on the PATH. Install one of them and run this again.

Or install MLIR 21 or 22 with its headers, CMake, Ninja, lit and GoogleTest yourself, and run:
  cmake -S . -B build -G Ninja -DMLIR_DIR=PREFIX/lib/cmake/mlir && ninja -C build check-ptx
EOF
    return 1
  fi
  # A mirror may lack the newest. With --quiet, micromamba would fail without saying why.
  for version in ${MLIRPTX_CONDA:-22 21}; do
    "$installer" create -y -p "$PWD/.conda" --override-channels -c conda-forge \
      {mlir,llvm-tools,clangxx,lld}="$version" ccache cmake gmock gtest libxml2-devel lit lz4-c \
      ninja python=3.12 zlib zstd && return
    echo "could not install MLIR $version from conda-forge" >&2
  done
  return 1
}

# A build cannot change its MLIR.
if [[ -n ${MLIRPTX_CONDA:-} && (-d .conda || -f build/build.ninja) ]] &&
  ! compgen -G ".conda/conda-meta/mlir-$MLIRPTX_CONDA[.-]*" >/dev/null; then
  echo "error: this checkout is set up for another MLIR; remove build and .conda first" >&2
  exit 1
fi

if [[ ! -x .conda/bin/mlir-tblgen ]]; then
  [[ -z ${MLIRPTX_CONDA:-} ]] && install_from_debian || install_from_conda
fi
llvm=/usr/lib/llvm-22 cc=clang-22 cxx=clang++-22
if [[ -x .conda/bin/mlir-tblgen ]]; then
  llvm=$PWD/.conda
  cc=$llvm/bin/clang cxx=$llvm/bin/clang++
  export PATH=$llvm/bin:$PATH CMAKE_PREFIX_PATH=$llvm
fi

# Lets other checkouts and builds share what ccache holds.
export CCACHE_BASEDIR=$PWD CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros
