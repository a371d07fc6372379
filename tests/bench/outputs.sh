#!/usr/bin/env bash
# Runs the benchmark at its smallest size, where it still verifies every result, and checks that
# its three outputs cover every job and say whether they are simulated.
# Usage: outputs.sh PROGRAM BACKEND
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1" --plot "$folder/plot.svg" --json-file "$folder/results.json" --size 1 --repeat 1 --no-claims \
  >"$folder/table.txt"

expect() {
  grep -qF -- "$2" "$folder/$1" || {
    echo "$1 lacks: $2"
    cat "$folder/$1"
    exit 1
  }
}

for output in table.txt results.json plot.svg; do
  for job in '(a + b) / 2, 1 MiB' pageable '22 exponentials' 'A slow kernel' 'A budget of 1 MiB' \
    '64 KiB in' 'best uniform' '64 chunks on 8 streams'; do
    expect "$output" "$job"
  done
done
expect results.json '"version": 1'
expect plot.svg '</svg>'
if [[ $2 == sim ]]; then
  expect table.txt 'simulated ms'
  expect results.json '"simulated": true'
  expect plot.svg 'simulated, not measured'
else
  expect results.json '"simulated": false'
fi
