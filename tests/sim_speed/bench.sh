#!/usr/bin/env bash
# A benchmark: the simulator's CPU time for ten kernels, with a trace, in turns with the last
# release. It exits with 3 if a target is missed.
# Usage: bench.sh SIMCC SIMCC_OF_THE_RELEASE
set -euo pipefail
export LC_ALL=C

here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" "$here/kernels.cu" -o "$scratch/now"
"$2" "$here/kernels.cu" -o "$scratch/release"
g++ -O2 "$here/plain_reduction.cpp" -o "$scratch/plain"

# Prints: kernel, program, launches, user seconds, system seconds.
measure() {
  local TIMEFORMAT="$1 $2 $3 %3U %3S"
  { time STREAMSCOPE_TRACE=$scratch/trace "$scratch/$2" "$1" "$3" >"$scratch/$2.sum"; } 2>&1
}

for _ in 1 2 3; do
  measure reduction plain 0
  measure reduction plain 100
  "$scratch/now" | while read -r kernel launches; do
    for count in 0 "$launches"; do
      measure "$kernel" release "$count"
      measure "$kernel" now "$count"
    done
    cmp -s "$scratch/now.sum" "$scratch/release.sum" || {
      echo "$kernel: the result is not that of the release" >&2
      exit 1
    }
  done
done >"$scratch/times"

awk '
  function each(kernel, program, count) {
    count = launches[kernel, program]
    return (best[kernel, program, count] - best[kernel, program, 0]) * 1000 / count
  }
  function report(what, ratio, target, is_met) {
    printf "%-36s %5.1f   %-11s %s\n", what, ratio, target, is_met ? "met" : "MISSED"
    if (!is_met) status = 3
  }
  {
    if (!(($1, $2, $3) in best) || $4 + $5 < best[$1, $2, $3]) best[$1, $2, $3] = $4 + $5
    if ($3 > 0 && $2 == "now" && !(($1, $2) in launches)) kernels[++all] = $1
    if ($3 > 0) launches[$1, $2] = $3
  }
  END {
    printf "%-16s %8s %8s %8s\n", "ms for a launch", "release", "now", "gain"
    for (i = 1; i <= all; ++i) {
      kernel = kernels[i]
      gain = each(kernel, "release") / each(kernel, "now")
      printf "%-16s %8.1f %8.1f %8.1f\n", kernel, each(kernel, "release"), each(kernel, "now"), gain
      logs += log(gain)
      if (i == 1 || gain < least) least = gain
    }
    mean = exp(logs / all)
    cost = each("reduction", "now") / each("reduction", "plain")
    report("geometric mean of the gains", mean, "at least 3", mean >= 3)
    report("least gain", least, "at least 1", least >= 1)
    report("the reduction, against g++ -O2", cost, "at most 15", cost <= 15)
    exit status
  }' "$scratch/times"
