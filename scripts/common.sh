# shellcheck shell=bash
# What the demo and the tests share. Sourcing it moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
tools=$PWD/.tools

# Starts a step, and prints how long the one before it took.
step() {
  end_step
  printf '\n== %s\n' "$*" >&2
  step_started=$SECONDS
}

end_step() {
  [[ -z ${step_started:-} ]] || printf '   %d s\n' $((SECONDS - step_started)) >&2
  step_started=
}
trap end_step EXIT

# Installs those of the Debian packages that are missing.
need_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  step "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_build_packages() {
  local packages
  mapfile -t packages <scripts/build-packages.txt
  need_packages "${packages[@]}"
}

# Installs a requirements file into the checkout's own Python environment, and puts that on PATH.
need_python_packages() {
  need_packages python3-venv
  [[ -x $tools/python/bin/pip ]] || /usr/bin/python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check -r "$1"
  PATH=$tools/python/bin:$PATH
}

# need_from_conda NAME SPEC... installs packages from conda-forge into .tools/NAME, once.
need_from_conda() {
  local folder=$tools/$1
  [[ ! -e $folder/installed ]] || return 0
  step "Installing $1 from conda-forge"
  python scripts/conda_install.py "$folder" "${@:2}"
  touch "$folder/installed"
}

# need_program PROGRAM PACKAGE takes the program from PATH, or else its CPU build from conda-forge.
need_program() {
  command -v "$1" >/dev/null && return
  need_from_conda "$2" "$2 * cpu*"
  PATH=$PATH:$tools/$2/bin
}

# prefer_own_nvcc BUILD_FOLDER: CUDA 12 is the last that compiles for Pascal, so ours goes before any on PATH.
prefer_own_nvcc() {
  [[ -e $tools/cuda/installed ]] || return 0
  export CUDACXX=$tools/cuda/bin/nvcc
  # CMake never changes a compiler that it has once found.
  grep -qs "^CMAKE_CUDA_COMPILER:.*=$CUDACXX" "$1/CMakeCache.txt" || rm -f "$1/CMakeCache.txt"
}

need_nvcc() {
  need_from_conda cuda 'cuda-nvcc-impl 12.9.*' 'cuda-cudart-dev 12.9.*' 'cuda-cuobjdump 12.9.*'
  # Its header clashes with what glibc 2.41 and 2.42 have added. See mend_cuda_header in build_steps.cpp.
  local glibc names='sinpi|cospi' header
  glibc=$(getconf GNU_LIBC_VERSION | cut -d. -f2)
  ((glibc >= 41)) || return 0
  ((glibc < 42)) || names+='|rsqrt'
  for header in "$tools"/cuda/targets/*/include/crt/math_functions.h; do
    sed -E "s/^(extern .* ($names)f?\((double|float) x\));/\1 noexcept (true);/" "$header" >"$header.new"
    if cmp -s "$header" "$header.new"; then rm "$header.new"; else mv "$header.new" "$header"; fi
  done
}

# build_for_windows TARGET... also puts the libraries beside build-windows/tomeglot.exe.
build_for_windows() {
  need_build_packages
  need_packages dpkg-dev g++-mingw-w64-x86-64-posix icoutils librsvg2-bin make wamerican-large wbritish
  need_python_packages scripts/requirements.txt
  end_step
  scripts/windows/libraries
  build windows "$@"
  python scripts/packages/windows.py build-windows
}

# build PRESET TARGET...
build() {
  [[ $1 != release && $1 != strict ]] || prefer_own_nvcc build
  step "Building ($1)"
  cmake --preset "$1" --log-level WARNING
  cmake --build --preset "$1" --parallel "$(nproc)" --target "${@:2}"
}
