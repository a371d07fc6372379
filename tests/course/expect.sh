#!/usr/bin/env bash
# Sourced by the end-to-end scripts: moves into a scratch folder with an awkward name, and defines
# `expect`. A script's status is 1 if any expectation failed.

repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
failures=0
trap 'status=$?; rm -rf "$scratch"; exit $((status ? status : failures > 0))' EXIT
mkdir "$scratch/a földer"
cd "$scratch/a földer" || exit 1

# expect [--status=N] [--matches=REGEX]... [--lacks=REGEX]... -- COMMAND...
# Leaves what the command printed in $output.
expect() {
  output=$("$repository/common/cmake/run-test.sh" "$@") && return
  printf 'Line %s: expect %s\n%s\n\n' "${BASH_LINENO[-2]}" "$*" "$output"
  ((++failures))
}

# expect_one_line STATUS REGEX COMMAND...
expect_one_line() {
  expect --status="$1" --matches="$2" -- "${@:3}"
  expect --matches='^1$' -- echo "$(wc -l <<<"$output")"
}
