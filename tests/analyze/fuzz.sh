#!/usr/bin/env bash
# Fuzzes the trace reader, then the importers, each with the analysis behind it:
#   fuzz.sh [SECONDS_FOR_EACH [FOLDER_OF_TRACES...]]
# Needs clang++ with libFuzzer, and sqlite3.
# What it finds lands in build/fuzz/; keep it in tests/analyze/fuzzed/.
set -euo pipefail
seconds=${1:-60}
shift || true
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build/fuzz
mkdir -p "$work/corpus" "$work/imports"
cp "$root"/tests/trace/*.json "$root"/tests/analyze/fuzzed/* "$work/corpus"
cp "$root/tests/import/pytorch.json" "$work/imports"
rm -f "$work/imports/nsight"
sqlite3 -cmd 'PRAGMA page_size = 512' "$work/imports/nsight" <"$root/tests/import/nsight.sql"

CXX=${CXX:-clang++} cmake -S "$root" -B "$work/tree" --log-level=NOTICE -DSTREAMS_BACKEND=sim \
  -DSTREAMS_SANITIZE=ON -DSTREAMS_LIBFUZZER=ON \
  "-DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS"
cmake --build "$work/tree" --parallel "${JOBS:-$(nproc)}" --target fuzz_trace fuzz_import
"$work/tree/test-bin/fuzz_trace" "-max_total_time=$seconds" -max_len=16384 -timeout=10 \
  "-artifact_prefix=$work/" "$work/corpus" "$@"
"$work/tree/test-bin/fuzz_import" "-max_total_time=$seconds" -max_len=32768 -timeout=10 \
  "-artifact_prefix=$work/" "$work/imports" "$@"
