#!/usr/bin/env bash
# Fuzzes the trace reader and the analysis: fuzz.sh [SECONDS [FOLDER_OF_TRACES...]]
# Needs clang++ with libFuzzer, and simdjson and zlib installed.
# What it finds lands in build/fuzz/; keep it in tests/analyze/fuzzed/.
set -euo pipefail
seconds=${1:-60}
shift || true
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build/fuzz
mkdir -p "$work/corpus"
cp "$root"/tests/trace/*.json "$root"/tests/analyze/fuzzed/* "$work/corpus"

flags=(-std=c++17 -O1 -g1 "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS -DFMT_HEADER_ONLY -DSTREAMS_LIBFUZZER "-I$root/common/analyze/src")
units=()
for part in support trace analyze; do
  flags+=("-I$root/common/$part/include")
  find "$root/common/$part/src" -name '*.cpp' -printf '#include "%p"\n' >"$work/$part.cpp"
  units+=("$work/$part.cpp")
done
"${CXX:-clang++}" "${flags[@]}" "${units[@]}" "$root/tests/analyze/fuzz_trace.cpp" -lsimdjson -lz \
  -o "$work/fuzz_trace"
"$work/fuzz_trace" "-max_total_time=$seconds" -max_len=16384 -timeout=10 "-artifact_prefix=$work/" \
  "$work/corpus" "$@"
