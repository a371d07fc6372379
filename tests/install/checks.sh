# shellcheck shell=bash
# What the installation tests share. Each works in a folder of its own, with a space in its name.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d -t 'streams install.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH STREAMSCOPE_DEVICE MAKEFLAGS MFLAGS

fail() {
  echo "FAILED: $*"
  exit 1
}

skip() {
  echo "Skipped: $*"
  exit 77
}

# expect PATTERN COMMAND...: the command succeeds, and prints a line that matches.
expect() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2} ended with status $?: $output"
  grep -qE -- "$1" <<<"$output" || fail "${*:2} did not print '$1': $output"
}

# Makes the folder $1 a git repository of the checkout's files as they are now.
publish_checkout() {
  command -v git >/dev/null || skip "git is not installed"
  mkdir "$1"
  cp -r "$checkout"/{CMakeLists.txt,Makefile,LICENSE,README.md,common,docs,lessons,tests} "$1"
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.com -c commit.gpgSign=false \
    commit --quiet --message=Checkout
}

# Uses the simulator's installation in the folder $1 as a new user would.
use_installation() {
  local prefix=$1
  expect '^streamscope [0-9]+\.[0-9]+' "$prefix/bin/streamscope" --version
  expect 'Simulated reference' "$prefix/bin/06_copy_compute_overlap" --size 100000 --no-claims
  expect 'Simulated slow-link' env STREAMSCOPE_DEVICE=slow-link "$prefix/bin/03_per_thread_default"

  cp "$here/consumer/main.cu" 'new file.cu'
  expect '^twice 999 is 1998' "$prefix/bin/streamscope" sim -o trace.json 'new file.cu' -I "$prefix/include"
  expect '"simulated": ?true' "$prefix/bin/streamscope" explain --json trace.json
}
