#!/usr/bin/env bash
# Compares what each library call does, in a recording or a simulated run, with calls.txt.
# Usage: check-calls.sh BUILD gpu|sim
set -euo pipefail

trace=$(mktemp)
trap 'rm -f "$trace"' EXIT

if [[ $2 == gpu ]]; then
  cmake --build "$1" --target library_calls
  "$1/bin/streamscope" run -o "$trace" -- "$1/test-bin/library_calls"
else
  "$1/bin/streamscope" sim -o "$trace" "$1/test-bin/library_calls"
fi
"$1/test-bin/library_sequences" "$trace" | diff <(grep -v '^#' "$(dirname "$0")/calls.txt") -
