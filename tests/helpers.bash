# shellcheck shell=bash disable=SC2034,SC2154 # bats and the tests share variables with this file
# What the bats files share. STREAMS_BUILD names the build that they test, build/sim by default.
bats_require_minimum_version 1.7.0

repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath --canonicalize-missing "${STREAMS_BUILD:-$repository/build/sim}")
streamscope=$build/bin/streamscope

# Moves into the empty folder $work, whose name is awkward on purpose.
start_afresh() {
  set -uo pipefail
  work="$BATS_TEST_TMPDIR/a földer"
  mkdir "$work"
  cd "$work" || return
  # The make that runs the tests must not steer a make that a test runs.
  unset MAKEFLAGS MAKELEVEL MFLAGS BACKEND BUILD LESSON ARGS FILE DIR OUT ROSTER
}

setup() { start_afresh; }

fail() {
  echo "$*" >&2
  return 1
}

# needs PROGRAM...: skips the test unless all are installed.
needs() {
  local program
  for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# file_has FILE REGEX...: each extended regular expression matches a line.
file_has() {
  local pattern
  for pattern in "${@:2}"; do
    grep -aqE -- "$pattern" "$1" || fail "no line of $1 matches: $pattern" || return
  done
}

# file_lacks FILE REGEX...: none does. A missing file or a wrong expression fails too.
file_lacks() {
  local pattern found
  for pattern in "${@:2}"; do
    grep -aE -- "$pattern" "$1" && found=0 || found=$?
    ((found == 1)) || fail "$1 must have no line that matches: $pattern" || return
  done
}

# has REGEX..., lacks REGEX...: the same for what the last `run` printed.
has() { with_output file_has "$@"; }
lacks() { with_output file_lacks "$@"; }

with_output() {
  printf '%s\n' "$output" >"$BATS_TEST_TMPDIR/output"
  "$1" "$BATS_TEST_TMPDIR/output" "${@:2}"
}

# expect STATUS REGEX COMMAND...
expect() {
  run "-$1" "${@:3}" && has "$2"
}

# expect_one_line STATUS REGEX COMMAND...
expect_one_line() {
  expect "$@" || return
  [[ $output != *$'\n'* ]] || fail "it printed more than one line"
}
