#!/usr/bin/env bash
# Fuzzes the trace reader and the analysis: fuzz.sh [SECONDS [FOLDER_OF_TRACES...]]
# Needs clang++ with libFuzzer. What it finds lands in build/fuzz/; keep it in tests/analyze/fuzzed/.
set -euo pipefail
seconds=${1:-60}
shift || true
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build/fuzz
mkdir -p "$work/corpus"
cp "$root"/tests/trace/*.json "$root"/tests/analyze/fuzzed/* "$work/corpus"

CXX=${CXX:-clang++} cmake -S "$root" -B "$work/tree" --log-level=NOTICE -DSTREAMS_BACKEND=sim \
  -DSTREAMS_SANITIZE=ON -DSTREAMS_LIBFUZZER=ON \
  "-DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS"
cmake --build "$work/tree" --parallel "${JOBS:-$(nproc)}" --target fuzz_trace
"$work/tree/test-bin/fuzz_trace" "-max_total_time=$seconds" -max_len=16384 -timeout=10 \
  "-artifact_prefix=$work/" "$work/corpus" "$@"
