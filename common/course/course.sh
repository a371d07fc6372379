#!/usr/bin/env bash
# `make run` and `make results`: builds and runs lesson after lesson. It is a script so that lessons
# run even where the tools, which draw the timelines, cannot be built.
# Usage: course.sh run|results gpu|sim BUILD JOBS [LESSON [LESSON-ARGUMENTS]]
# With MORE=1 in the environment, and for `results`, each lesson's more.cu runs after it.
# docs/lessons.md lists the exit statuses.
set -u
cd "$(dirname "$0")/../.." || exit 1

readonly action=$1 backend=$2 build=$3 jobs=$4
readonly tool=$build/libexec/streams-course logs=$build/course
read -ra arguments <<<"${6:-}"
selection=$(common/course/select-lessons.sh "${5:-}") || exit
lessons=() # The programs to run, by their targets' names.
for lesson in $selection; do
  lessons+=("$lesson")
  if [[ -f lessons/$lesson/more.cu && (${MORE:-0} != 0 || $action == results) ]]; then
    lessons+=("${lesson}_more")
  fi
done

tools=unbuilt # then ready or off
grep -qx ON "$build/libexec/course-tools.txt" || tools=off
declare -A outcomes # each lesson's exit status
without_timeline=()
own_profile= # Set if some lessons are measured, and calibrated for, without the others.
# The analysis takes as long to compile as all the rest, so a first run draws without waiting for it.
sketch=
[[ $backend,$action,$tools != sim,run,unbuilt || -x $tool ]] || sketch=streams-sketch

# --- Building ---

build_targets() {
  cmake --build "$build" --parallel "$jobs" --target "$@" >"$logs/$1.log" 2>&1 </dev/null
}

# Builds in the order in which things are needed, and prints each build's status.
build_ahead() {
  local targets=() target
  [[ $tools == off ]] || targets+=(course_tools)
  # Together they keep two cores busy. If that fails, the lesson's own build tells whose fault it is.
  { [[ -n $sketch ]] && build_targets "${lessons[0]}" "$sketch"; } || build_targets "${lessons[0]}"
  echo $? || return
  for target in "${targets[@]}" "${lessons[@]:1}"; do
    build_targets "$target"
    echo $? || return
  done
}

# Returns once a target is built. Simulated lessons run while the next ones compile. On a GPU that
# would disturb the measurements, so there nothing is built ahead.
await() {
  local status
  if [[ $backend == gpu ]]; then
    build_targets "$1"
    return
  fi
  if ! read -r -t 2 -u "$built" status; then
    echo "Building $2..." >&2
    read -r -u "$built" status || return 1
  fi
  return "$status"
}

prepare_tools() {
  [[ $tools == unbuilt ]] || return 0
  tools=ready
  await course_tools "the tools for findings and timelines" && return
  tools=off
  echo "Timelines are off: their tools did not build. See $logs/course_tools.log."
}

# --- One lesson ---

# Pages show a program's simulated run only if it has none from a GPU, or if a block asks for it.
simulated_run_is_shown() {
  local asks='^<!-- [a-z]+:.* simulated\b'
  [[ ! -d docs/results/gpu/$1 ]] || grep -qsE "$asks" "lessons/${1%_more}/README.md" ||
    grep -rhsE --include='*.md' "$asks" README.md docs lessons | grep -qE " ${1%%_*}[ _]"
}

draw_timelines() {
  local program=$build/bin/$1
  echo
  if [[ $action,$backend == results,sim ]] && ! simulated_run_is_shown "$1"; then
    echo "Nothing to store: the pages show this lesson's run on a GPU."
  elif [[ $action == results ]]; then
    "$tool" store "$program" "$logs/$1.json" "$logs/$1.txt" docs/results || return
    [[ $backend == sim ]] || rm -f "docs/results/gpu/$1/device.profile"
    [[ -z $own_profile ]] || cp "$own_profile" "docs/results/gpu/$1/device.profile"
  else
    "$tool" timelines "$program" "$logs/$1.json" "$build/traces/$1.json" "${@:2}" \
      -- "${arguments[@]}"
  fi
}

measure() {
  local command=("$build/bin/$1" --json-file "$logs/$1.json" "${arguments[@]}")
  rm -f "$logs/$1.json"
  if [[ $action == results ]]; then
    [[ $backend == sim ]] || command=(common/course/passes.sh pick "$build" "$1")
    "${command[@]}" | tee "$logs/$1.txt"
    return "${PIPESTATUS[0]}"
  fi
  # Tracing changes no simulated time, so there one run gives both the table and the timelines.
  rm -f "$logs/$1.trace".*
  [[ $backend == gpu || $tools == off ]] || command=(env STREAMSCOPE_TRACE="$logs/$1.trace" "${command[@]}")
  "${command[@]}"
}

# Says where a student goes from a lesson.
show_the_way_on() {
  local lesson=${1%_more} next
  echo
  if [[ $1 == "$lesson" && -f lessons/$lesson/more.cu ]]; then
    [[ ${MORE:-0} == 0 ]] || return 0
    echo "Further:     make run LESSON=${lesson%%_*} MORE=1"
  fi
  echo "Read on:     lessons/$lesson/README.md"
  if [[ -d lessons/$lesson/assignment ]]; then
    echo "Assignment:  lessons/$lesson/assignment/README.md, then make grade LESSON=${lesson%%_*}"
  fi
  next=$(common/course/select-lessons.sh | grep -x -A1 "$lesson" | sed 1d)
  [[ -z $next ]] || echo "Next lesson: make run LESSON=${next%%_*}"
}

run_lesson() {
  local lesson=$1 status parts=()
  if ! await "$lesson" "$lesson"; then
    tail -n 30 "$logs/$lesson.log"
    echo "$lesson did not build. See $logs/$lesson.log."
    outcomes[$lesson]=1
    prepare_tools
    return
  fi
  measure "$lesson"
  status=$?
  outcomes[$lesson]=$status
  if ((status == 3 || status == 4)); then
    common/course/suspects.sh "$backend" |
      sed 's/^/  - /; 1s/^/\nIf you have not changed the lesson, this may explain it:\n/'
  fi
  [[ $backend == gpu ]] || parts=(--parts "$logs/$lesson.trace")
  if [[ -n $sketch && $tools == unbuilt && $status == [0134] && -x $build/libexec/$sketch ]]; then
    echo
    "$build/libexec/$sketch" "$logs/$lesson.json" "$logs/$lesson.trace" && parts+=(--findings-only)
  fi
  prepare_tools
  # A run that went wrong is drawn too, but never stored.
  if [[ $status == [034] || ($action == run && $status != 2 && $status != 77) ]]; then
    [[ $tools == ready ]] && draw_timelines "$lesson" "${parts[@]}" || without_timeline+=("$lesson")
  fi
  [[ $action != run ]] || show_the_way_on "$lesson"
}

# Takes all the measurements that a GPU's results are picked from. It also
# stores what the simulator is compared with (docs/fidelity.md); a handout has no part in that.
measure_in_passes() {
  local profile=
  echo "Building..." >&2
  build_targets "${lessons[@]}" # Any that fails is reported in its turn.
  prepare_tools
  if [[ -d tests ]]; then
    [[ $selection == "$(common/course/select-lessons.sh)" ]] || own_profile=$logs/device.profile
    profile=${own_profile:-docs/results/gpu/device.profile}
    build_targets streamscope streamscope-benchmarks random_streams kernels_held_out kernels_tuning
  fi
  common/course/passes.sh run "$build" "$profile" "${lessons[@]}" &&
    { [[ -z $profile || -n $own_profile ]] || store_test_programs; } || without_timeline+=(calibration)
}

store_test_programs() {
  store_output random_streams 1000000 100 && store_output kernels_held_out && store_output kernels_tuning
}

store_output() {
  "$build/test-bin/$1" "${@:2}" >"$logs/$1.json" && cp "$logs/$1.json" docs/results/gpu/
}

# --- The summary ---

meaning_of() {
  case $1 in
    2) echo "refused its arguments" ;;
    3) echo "a speed claim failed" ;;
    4) echo "a speed claim was inconclusive" ;;
    77) echo "skipped: this machine cannot show it" ;;
    *) echo "FAILED: a wrong result or an error" ;;
  esac
}

summarize() {
  local lesson held=0 problems=() where="on the GPU"
  [[ $backend == gpu ]] || where="on the simulator (every time above is simulated)"
  for lesson in "${lessons[@]}"; do
    if ((outcomes[$lesson] == 0)); then
      ((++held))
    else
      problems+=("$lesson: $(meaning_of "${outcomes[$lesson]}")")
    fi
  done
  echo "Programs that passed $where: $held of ${#lessons[@]}."
  ((${#problems[@]} == 0)) || printf '  %s\n' "${problems[@]}"
  if [[ $action == results ]]; then
    ((${#without_timeline[@]} == 0)) || echo "Not stored: ${without_timeline[*]}"
    echo "Run 'make pages' to put what was stored into the READMEs."
  elif [[ $tools == ready ]]; then
    ((${#without_timeline[@]} == 0)) || echo "No timeline for: ${without_timeline[*]}"
    echo "The traces are in $build/traces/; docs/timelines.md shows how to explore them."
  fi
}

# The most serious outcome. A run in which every lesson was skipped is no pass.
overall_status() {
  local status
  for status in "${outcomes[@]}"; do
    [[ $status == [0234] || $status == 77 ]] || return 1
  done
  [[ $action == run || ${#without_timeline[@]} == 0 ]] || return 1
  for status in 2 3 4 0; do
    [[ " ${outcomes[*]} " != *" $status "* ]] || return "$status"
  done
  return 77
}

# --- The course ---

if [[ $tools == off ]]; then
  if [[ ${JUST_CONFIGURED:-no} == no ]]; then # Otherwise CMake has just said so.
    echo "Timelines are off: install nlohmann-json3-dev, libcli11-dev, libfmt-dev," \
      "libsimdjson-dev and zlib1g-dev, then run 'make clean run'."
  fi
  [[ $action == run ]] || exit 77
fi
mkdir -p "$logs" "$build/traces" || exit 1
trap 'exit 130' INT
case $backend,$action in
  gpu,run) echo "Building ${lessons[0]}..." >&2 ;;
  gpu,results) measure_in_passes ;;
  *) exec {built}< <(build_ahead) ;;
esac

for lesson in "${lessons[@]}"; do
  if [[ $backend,$action == gpu,run && $lesson == "${lessons[1]:-}" ]]; then
    echo "Building the other lessons..." >&2
    build_targets "${lessons[@]:1}" # Any that fails is reported in its turn.
  fi
  run_lesson "$lesson"
  printf '\n%s\n\n' "================================================================================"
done
summarize
overall_status
