#!/usr/bin/env bash
# The measured ratios in docs/pipeline.md are those of the stored benchmark.
set -euo pipefail
cd "$(dirname "$0")/../../docs"

mapfile -t ratios < <(grep -oE '\*\*[0-9]\.[0-9]{3}x\*\*' pipeline.md | tr -d '*')
((${#ratios[@]} >= 6)) || { echo "FAILED: the page has lost its measured ratios" && exit 1; }
for ratio in "${ratios[@]}"; do
  grep -qF "\"$ratio\"" results/gpu/bench.json || { echo "FAILED: bench.json has no $ratio" && exit 1; }
done
