#!/usr/bin/env bash
# The job script of submit.sh: runs its arguments, and in an array only on this task's share.
set -euo pipefail

if [[ $2 == grade-all ]]; then
  exec "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
fi
exec "$@"
