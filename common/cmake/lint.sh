#!/usr/bin/env bash
# clang-format, clang-tidy, shellcheck, ESLint and the JavaScript type check, on the named files or
# on all of the project's.
# Usage: lint.sh [--fix-format] [FILE...]
# Needs a configured build (LINT_BUILD, default build/sim) and, for .cu files, the CUDA toolkit.
# For JavaScript it needs `npm ci`.
set -euo pipefail
cd "$(dirname "$0")/../.."

build=${LINT_BUILD:-build/sim}

# Prints the newest of a clang tool's usual names. Before version 22, CUDA 13 does not parse.
clang_tool() {
  command -v "$1-22" || command -v "$1" || {
    echo "lint: $1 is not installed (Debian: $1-22)" >&2
    return 1
  }
}

# nvcc is asked, because the nvcc on PATH may be a link or a wrapper far from its toolkit.
cuda_root() {
  local nvcc
  nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc) || {
    echo "lint: clang-tidy needs the CUDA toolkit to read .cu files, and nvcc was not found" >&2
    return 1
  }
  realpath "$("$nvcc" --dryrun -c unused.cu 2>&1 | sed -n 's/^#\$ TOP=//p')"
}

# Prints the translation unit that the build compiles a source in: a unity file, or the source.
unit_of() {
  local unit
  for unit in "${units[@]}"; do
    if [[ $unit == "$PWD/$1" || ${included[$unit]:-} == *"\"$PWD/$1\""* ]]; then
      echo "$unit"
      return
    fi
  done
  echo "$1"
}

# shellcheck disable=SC2317 # xargs calls it
tidy() {
  local flags=(-std=c++17 "-I$(dirname "$1")" -Itests -isystem "$cuda/include") folder
  if [[ $1 == /* ]]; then
    "$clang_tidy" --quiet --config-file=.clang-tidy -p "$build" \
      --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error "$1"
    return
  fi
  # A solution under tests/ sits in a folder named after the lesson whose assignment it solves.
  flags+=("-Ilessons/$(basename "$(dirname "$1")")/assignment")
  for folder in common/{*,*/*}/include; do
    [[ $folder == common/sim/* ]] || flags+=("-I$folder")
  done
  if [[ $1 == *.cu ]]; then
    flags+=(-idirafter "$(sed -n 's/^STREAMS_SANITIZER_API:PATH=//p' "$build/CMakeCache.txt")/include")
    flags+=(-x cuda --cuda-host-only -fopenmp -nocudalib "--cuda-path=$cuda" -Wno-unknown-cuda-version
      -isystem "$cuda/include/cccl" -idirafter "$(dirname "$(g++ -print-file-name=include/omp.h)")")
  fi
  "$clang_tidy" --quiet --config-file=.clang-tidy "$1" -- "${flags[@]}"
}

format_options=(--dry-run --Werror)
if [[ ${1:-} == --fix-format ]]; then
  format_options=(-i)
  shift
fi
files=("$@")
((${#files[@]})) || mapfile -t files < <(find .ci common docs lessons tests -type f | sort)

code=() sources=() scripts=() tests=() javascript=()
for file in "${files[@]}"; do
  case $file in
    *.cpp | *.cu) code+=("$file") sources+=("$file") ;;
    *.hpp | *.h | *.cuh) code+=("$file") ;;
    *.sh | *.bash | .ci/*) scripts+=("$file") ;;
    *.bats) tests+=("$file") ;;
    *.js | *.mjs) javascript+=("$file") ;;
  esac
done

status=0
((${#scripts[@]} == 0)) || shellcheck --external-sources "${scripts[@]}" || status=1
# The variables that `load` brings would look unset; the tests run under `set -u` instead.
((${#tests[@]} == 0)) || shellcheck --exclude=SC2154 "${tests[@]}" || status=1
if ((${#javascript[@]})); then
  node_modules/.bin/eslint --max-warnings=0 --no-warn-ignored "${javascript[@]}" || status=1
  node_modules/.bin/tsc || status=1
fi
clang_format=$(clang_tool clang-format)
((${#code[@]} == 0)) || "$clang_format" "${format_options[@]}" "${code[@]}" || status=1
((${#sources[@]})) || exit $status

clang_tidy=$(clang_tool clang-tidy)
cuda=$(cuda_root)
mapfile -t units < <(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json")
declare -A included
for unit in "${units[@]}"; do
  [[ $unit != */Unity/* ]] || included[$unit]=$(<"$unit")
done

export -f tidy
export build clang_tidy cuda
# shellcheck disable=SC2016 # the inner shell expands $1
for source in "${sources[@]}"; do unit_of "$source"; done | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy "$1"' tidy || status=1
exit $status
