#!/usr/bin/env bash
# `make results` on a GPU. A shared host's speed can halve for minutes, so the lessons and the
# calibration take turns for several passes, and both are then taken from the quieter ones.
# Usage: passes.sh run BUILD PROFILE LESSON...   an empty PROFILE leaves the calibration out
#        passes.sh pick BUILD LESSON             acts as the typical run did: JSON, output, status
set -u
readonly passes=5 build=$2 logs=$2/course
readonly folder=$logs/passes tool=$build/libexec/streams-course

runs_agree() { "$tool" agree -- "$folder"/*/"$1.json" 2>/dev/null; }

run() {
  local profile=$1 lesson pass run earlier=()
  rm -rf "$folder"
  for ((pass = 1; pass <= passes; ++pass)); do
    echo "Measuring: pass $pass of $passes..." >&2
    mkdir -p "$folder/$pass" || return
    for lesson in "${@:2}"; do
      if ((pass > 2)) && runs_agree "$lesson"; then continue; fi
      run=$folder/$pass/$lesson
      "$build/bin/$lesson" --json-file "$run.json" >"$run.txt" 2>&1
      echo $? >"$run.status"
    done
    [[ -n $profile ]] || continue
    if ((pass < passes)); then
      "$build/bin/streamscope" calibrate -o "$folder/$pass.profile" || profile=
      earlier+=(--merge "$folder/$pass.profile")
    else
      "$build/bin/streamscope" calibrate -o "$profile" "${earlier[@]}" || profile=
    fi
  done
  [[ $profile == "$1" ]]
}

pick() {
  local lesson=$1 file run='' passed=0 statuses=("$folder"/*/"$1.status")
  for file in "${statuses[@]}"; do
    case $(<"$file") in
      0) ((++passed)) ;;
      3 | 4) ;;
      *) run=${file%.status} ;; # No other run makes up for a wrong result, an error or a skip.
    esac
  done
  if [[ -z $run ]]; then
    run=$("$tool" typical -- "$folder"/*/"$lesson.json") || return 1
    run=${run%.json}
    cp "$run.json" "$logs/$lesson.json" || return 1
    echo "$lesson passed in $passed of ${#statuses[@]} runs. The most typical one:" >&2
  fi
  cat "$run.txt"
  return "$(<"$run.status")"
}

case $1 in
  run) run "${@:3}" ;;
  pick) pick "$3" ;;
  *) exit 2 ;;
esac
