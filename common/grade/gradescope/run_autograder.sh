#!/usr/bin/env bash
# Gradescope runs this for every submission, as /autograder/run_autograder.
set -euo pipefail

root=${AUTOGRADER:-/autograder}
course=$root/source/course
export STREAMSCOPE_TOOLKIT=$course/toolkit # Thrust, where the assignment needs it.

# The submission runs as the user nobody. All that it may read here is what a compiler needs.
mkdir -p "$root/results"
find "$root" "$root/source" -mindepth 1 -maxdepth 1 ! -name source ! -name course -exec chmod go-rwx {} +
chmod go-rwx "$course/lessons" "$course/build/sim/grade-cache/answers"
chmod go-w,o+x "$root" "$root/source"

report=$("$course/build/sim/bin/streams-grade" autograde --as-user nobody --course "$course" \
  --metadata "$root/submission_metadata.json" "$(<"$root/source/lesson")" "$root/submission") ||
  report='{"score": 0, "output": "The autograder itself failed. Please tell your instructor."}'
printf '%s\n' "$report" >"$root/results/results.json"
