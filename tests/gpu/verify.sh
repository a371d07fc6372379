#!/usr/bin/env bash
# Checks everything that only a real GPU can show. It needs no network once `make deps` has run.
#
# Usage: verify.sh [--seconds=N] FOLDER [STAGE...]
#        verify.sh --list
#
# With no STAGE it goes on with those that have not run yet. A call ends within N seconds (570), and
# names the stages that it had no time for. After each stage, FOLDER/gpu-check.tar.gz holds all logs
# and results so far. Exit status: 0 all passed, 1 one failed, 2 usage, 3 some are left, 77 no GPU.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
readonly here logs=build/gpu-check

usage() {
  echo "${1:+verify.sh: $1. }Usage: verify.sh [--seconds=N] FOLDER [STAGE...], or verify.sh --list" >&2
  exit 2
}

limit_of() { "$here/stages.sh" | awk -v stage="$1" '$1 == stage { print $2 }'; }

pack() {
  local path present=()
  for path in $logs docs/results/gpu docs/fidelity.md build/gpu/{bench.json,bench.svg,course}; do
    [[ ! -e $path ]] || present+=("$path")
  done
  tar --create --gzip --file "$folder/gpu-check.partial" "${present[@]}"
  mv "$folder/gpu-check.partial" "$folder/gpu-check.tar.gz"
}

# run_stage NAME SECONDS
run_stage() {
  local start=$SECONDS status=0 outcome=passed
  timeout --kill-after=5 "$2" "$here/stages.sh" "$1" >"$logs/$1.log" 2>&1 </dev/null &
  # `timeout` starts a process group of its own, which Ctrl-C would not reach.
  trap 'kill $!; exit 130' INT TERM
  wait $! || status=$?
  case $status in
    0) ;;
    124 | 137) outcome="OUT OF TIME" ;;
    *) outcome=FAILED ;;
  esac
  ((status == 0)) || tail -n 15 "$logs/$1.log" | cut -c1-160
  printf '%-12s %-12s %4d s\n' "$1" "$outcome" $((SECONDS - start)) | tee -a $logs/summary.txt
  pack
  return $status
}

budget=570
case ${1:-} in
  --list) exec "$here/stages.sh" ;;
  --seconds=*) budget=${1#*=} && shift ;;
esac
[[ $budget =~ ^[1-9][0-9]*$ && -n ${1:-} && $1 != -* ]] || usage
for stage in "${@:2}"; do
  [[ -n $(limit_of "$stage") ]] || usage "there is no stage '$stage'"
done
if ! reason=$("$here/../../common/cmake/find-gpu.sh"); then
  echo "verify.sh: $reason" >&2
  exit 77
fi
mkdir -p -- "$1"
folder=$(realpath -- "$1")
cd "$here/../.."
mkdir -p $logs
touch $logs/summary.txt
{ nvidia-smi; nvcc --version; g++ --version; uname -a; nproc; } >$logs/machine.txt 2>&1 || true

wanted=("${@:2}")
if ((${#wanted[@]} == 0)); then
  for stage in $("$here/stages.sh" | cut -d' ' -f1); do
    # A build is tried again until it works: nothing can run without it.
    grep -q "^$stage $([[ $stage != build ]] || echo ' *passed')" $logs/summary.txt || wanted+=("$stage")
  done
fi

for i in "${!wanted[@]}"; do
  stage=${wanted[i]}
  limit=$(limit_of "$stage")
  left=$((budget - SECONDS))
  # The limits are generous, but a stage that is cut short has used its time for nothing.
  if ((i > 0 && left < limit / 2)); then
    echo "Left for the next call: ${wanted[*]:i}"
    unfinished=1
    break
  fi
  run_stage "$stage" $((left < 1 ? 1 : left < limit ? left : limit)) || [[ $stage != build ]] || exit 1
done

# A stage's latest outcome counts, whichever call it ran in.
awk '{ outcome[$1] = $2 } END { for (stage in outcome) if (outcome[stage] != "passed") exit 1 }' \
  $logs/summary.txt || exit 1
exit $((${unfinished:-0} ? 3 : 0))
