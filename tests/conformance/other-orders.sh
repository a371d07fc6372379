#!/usr/bin/env bash
# Runs cases on the simulator with several seeds. Usage: other-orders.sh PROGRAM CASE...
set -u

program=$1
shift
status=0
for name in "$@"; do
  for seed in 1 2 3; do
    if ! output=$(STREAMSCOPE_SEED=$seed "$program" "$name" 2>&1); then
      echo "$name fails with STREAMSCOPE_SEED=$seed: $output"
      status=1
    fi
  done
done
exit $status
