#!/usr/bin/env bash
# Gradescope runs this for every submission, as /autograder/run_autograder.
set -euo pipefail

root=${AUTOGRADER:-/autograder}
course=$root/source/course

# The report comes through a pipe and is written last, over anything that the submission wrote.
report=$("$course/build/sim/bin/streams-grade" autograde --course "$course" \
  "$(<"$root/source/lesson")" "$root/submission") ||
  report='{"score": 0, "output": "The autograder itself failed. Please tell your instructor."}'
mkdir -p "$root/results"
printf '%s\n' "$report" >"$root/results/results.json"
