#!/usr/bin/env bash
# Grades a class as a Slurm job array, then writes the gradebook in a job that waits for the array.
# The course, the submissions and the output folder must be on a file system that all nodes share.
# Usage: submit.sh GRADER sim|gpu TASKS [SBATCH-OPTION...] -- DIR [GRADE-ALL-OPTION...]
set -euo pipefail

fail() {
  echo "grade-slurm: $2" >&2
  exit "$1"
}

(($# >= 5)) || fail 2 "usage: submit.sh GRADER sim|gpu TASKS [SBATCH-OPTION...] -- DIR [OPTION...]"
grader=$(realpath "$1") backend=$2 tasks=$3
shift 3
sbatch_options=()
while (($#)) && [[ $1 != -- ]]; do
  sbatch_options+=("$1")
  shift
done
shift

[[ $tasks =~ ^[1-9][0-9]{0,3}$ ]] || fail 2 "TASKS must be a whole number from 1 to 9999"
command -v sbatch >/dev/null || fail 77 "sbatch is not on PATH; without Slurm, use make grade-all"

# A wrong folder or lesson is reported now, not by every task. This node may have no GPU.
out=$("$grader" prepare "$@")
mkdir -p "$out/logs"
logs=$(realpath "$out/logs")
logs=${logs//%/%%} # Slurm expands % in the names of log files.

resources=(--cpus-per-task=1 --mem=1G --time=60)
[[ $backend == sim ]] || resources=(--cpus-per-task=4 --mem=8G --time=60 --gres=gpu:1)
resources+=("${sbatch_options[@]}") # Later options win.

here=$(dirname "$(realpath "$0")")
array=$(sbatch --parsable --job-name=grade "--array=0-$((tasks - 1))" "--output=$logs/%A_%a.log" \
  "${resources[@]}" "$here/task.sh" "$grader" grade-all --backend "$backend" "$@")
array=${array%%;*}
gradebook=$(sbatch --parsable --job-name=gradebook "--dependency=afterany:$array" \
  "--output=$logs/gradebook_%j.log" "${resources[@]}" "$here/task.sh" \
  "$grader" gradebook --backend "$backend" "$@")

echo "Job $array grades in $tasks tasks; job ${gradebook%%;*} then writes $out/gradebook.csv."
echo "If it has rows that are not graded, submit again: finished reports are kept."
