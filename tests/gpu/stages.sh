#!/usr/bin/env bash
# The stages of verify.sh. With no argument, lists them; with one, runs it from the repository's root.
set -euo pipefail

# Name, time limit in seconds, and what it shows. The most important come first.
readonly stages='
build        540  everything compiles, with no network
recorder      60  the driver and CUPTI behave as the recorder assumes
course       300  make run: every claim holds, and lessons 01-13 take under 60 s
headline      30  lesson 06 is within 1.08 of the floor
results      500  results, traces, the profile and the random programs, in under 2 MB
conformance  240  the conformance suite passes on the GPU
findings     300  faulty programs get their findings, with the savings that were predicted
frameworks   540  faults in PyTorch and CuPy get their cause and line; JAX and torchrun are recorded
overhead     180  recording costs at most 5% and 3 microseconds a launch
bench        500  make bench: the pipeline meets its targets
correctness  300  every lesson is right at awkward sizes
ordering-a   500  the claims of lessons 01-09 hold ten times running
ordering-b   500  the same for lessons 10-28
mutants      500  every mutant is caught
memcheck     400  compute-sanitizer finds nothing in any lesson
grade-1      540  every reference scores at least 95, and no starter more than 5
grade-2      540  the same again
grade-3      540  the same again
grade-4      540  the same again
grade-5      540  the same again
rest         500  all other tests, those of the pipeline among them
fidelity     540  the simulator agrees with the results (this one needs no GPU)'

readonly build=build/gpu
export BACKEND=gpu STREAMS_REQUIRE_GPU=1

# A test that is skipped has shown nothing. Only those that need two GPUs may be.
tests() {
  local output=$build/stage.log status=0
  ctest --test-dir $build --output-on-failure --no-tests=error "$@" | tee $output || status=1
  if grep -F '(Skipped)' $output | grep -Ev '20_multi_gpu|no_peer_access'; then status=1; fi
  return $status
}

run_course() {
  local lesson status=0 first_13=0 start
  for lesson in $(common/course/select-lessons.sh); do
    start=$(date +%s%3N)
    make run LESSON="$lesson" || [[ $lesson == 20_* && $(nvidia-smi -L | wc -l) == 1 ]] || status=1
    ((10#${lesson%%_*} > 13)) || first_13=$((first_13 + $(date +%s%3N) - start))
  done
  echo "Lessons 01-13 took $first_13 ms."
  ((status == 0 && first_13 < 60000))
}

store_results() {
  local status=0 bytes
  make results || status=1
  bytes=$(find docs/results/gpu -type f -exec cat {} + | wc -c)
  echo "docs/results/gpu holds $bytes bytes."
  [[ -s docs/results/gpu/device.profile && -s docs/results/gpu/random_streams.json ]] || status=1
  ((status == 0 && bytes < 2000000))
}

# Left to their tests, the mutants would be compiled one after the other.
catch_mutants() {
  cmake --build $build --parallel "$(nproc)" --target mutants
  tests -L mutant
}

case ${1:-} in
  '') sed 1d <<<"$stages" ;;
  build) make configure && cmake --build $build --parallel "$(nproc)" ;;
  course) run_course ;;
  results) store_results ;;
  mutants) catch_mutants ;;
  bench) make bench ;;
  fidelity) make fidelity ;;
  recorder | frameworks | headline | overhead) tests --verbose -R "^gpu\.$1" ;;
  conformance | findings | correctness | memcheck) tests -L "^$1\$" ;;
  ordering-a) tests -L ordering -R '^lesson\.0' --repeat until-fail:10 ;;
  ordering-b) tests -L ordering -E '^lesson\.0' --repeat until-fail:10 ;;
  grade-[1-5]) tests --parallel 8 -L grade ;;
  rest) tests --parallel "$(nproc)" -E '^gpu\.' -LE 'conformance|findings|correctness|memcheck|ordering|mutant|grade|site' ;;
  *) exit 2 ;;
esac
