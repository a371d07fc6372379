#!/usr/bin/env bash
# Runs every line of the README's shell blocks, in this checkout, except those marked "needs a GPU"
# and `make test`, which CI runs itself. Installs go to a scratch home folder.
set -euo pipefail
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2016 # the backticks are Markdown's
mapfile -t commands < <(sed -n '/^```sh$/,/^```$/{/^```/!p}' README.md |
  grep -vE 'needs a GPU|^make test( |$)|^$')
((${#commands[@]})) || { echo "The README has no commands" && exit 1; }

for command in "${commands[@]}"; do
  echo "\$ $command"
  HOME=$scratch PATH=$scratch/.local/bin:$PATH bash -c "$command" >"$scratch/output" 2>&1 </dev/null ||
    { cat "$scratch/output" && echo "FAILED: $command" && exit 1; }
done
