#!/usr/bin/env bash
# Runs a program with batches and without, and requires the same output and the same trace.
# Usage: check-batches.sh PROGRAM [ARGUMENT...]
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Addresses in the simulator's arenas, which have 14 digits and begin with 3, stay the same.
lasting_part() {
  sed -E 's/"pid":[0-9]+//g; s/"address":([0-9]{15}|[4-9][0-9]{13})//g' "$1"
}

unset STREAMSCOPE_BATCHES
STREAMSCOPE_TRACE=$scratch/with "$@" 2>&1 | tee "$scratch/output"
STREAMSCOPE_TRACE=$scratch/without STREAMSCOPE_BATCHES=0 "$@" 2>&1 | diff "$scratch/output" -
diff <(lasting_part "$scratch"/with.*) <(lasting_part "$scratch"/without.*)
