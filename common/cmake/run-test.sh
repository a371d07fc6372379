#!/usr/bin/env bash
# Runs one test's command and judges it; see streams_add_test in Testing.cmake.
# Usage: run-test.sh [--needs-gpu] [--status=N] [--matches=REGEX]... [--lacks=REGEX]... -- COMMAND...
set -u

readonly skipped=77
expected=0
matches=()
lacks=()

fail() {
  echo "FAILED: $*"
  exit 1
}

while [[ $1 != -- ]]; do
  case $1 in
    --status=*) expected=${1#*=} ;;
    --matches=*) matches+=("${1#*=}") ;;
    --lacks=*) lacks+=("${1#*=}") ;;
    --needs-gpu)
      if ! reason=$("$(dirname "$0")/find-gpu.sh"); then
        [[ -z ${STREAMS_REQUIRE_GPU:-} ]] || fail "BACKEND=gpu, but $reason"
        echo "Skipped: $reason"
        exit $skipped
      fi
      ;;
    *) fail "unknown option $1" ;;
  esac
  shift
done
shift

output=$("$@" 2>&1 </dev/null)
status=$?
printf '%s\n' "$output"

if ((status != expected)); then
  ((status != skipped)) || exit $skipped
  fail "exit status $status, expected $expected"
fi
for pattern in "${matches[@]}"; do
  grep -aqE -- "$pattern" <<<"$output" || fail "no line matches: $pattern"
done
for pattern in "${lacks[@]}"; do
  grep -aqE -- "$pattern" <<<"$output"
  (($? == 1)) || fail "a line matches: $pattern"
done
