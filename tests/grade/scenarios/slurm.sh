#!/usr/bin/env bash
# Runs slurm.bats in a network namespace that has only loopback. CTest does not, because it needs
# root and the packages slurmctld, slurmd, slurm-client, munge and iproute2:
#   sudo tests/grade/scenarios/slurm.sh build/sim/bin/streams-grade
set -euo pipefail

((EUID == 0)) || { echo "Skipped: Slurm's daemons need root" && exit 77; }
for program in slurmctld slurmd sbatch munged ip unshare; do
  command -v $program >/dev/null || { echo "Skipped: $program is not installed" && exit 77; }
done
STREAMS_BUILD=$(realpath "$(dirname "$1")/..")
export STREAMS_BUILD STREAMS_OWN_NETWORK=1
exec unshare --net --uts "$STREAMS_BUILD/test-bin/bats" --print-output-on-failure "${0%.sh}.bats"
