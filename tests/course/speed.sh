#!/usr/bin/env bash
# How long a student with no GPU waits, on two cores. It clones the last commit, and exits with 3 if
# a target is missed: the first timeline in half of the first release's time, and the result of an
# edit to any main.cu within 5 s.
set -euo pipefail
cd "$(dirname "$0")/../.."
readonly release=222f5a8 repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS MAKELEVEL CMAKE_FLAGS CMAKE_CXX_COMPILER_LAUNCHER STREAMSCOPE_COMPILER_LAUNCHER
missed=0

now() { date +%s%3N; }
run_lesson() { make run BACKEND=sim JOBS=2 LESSON="$1" 2>&1; }

# Clones a revision into the current folder, and prints the milliseconds until its first timeline.
first_timeline() {
  local start line shown=
  git clone --quiet "$repository" .
  git checkout --quiet "$1"
  start=$(now)
  while IFS= read -r line; do
    [[ -n $shown || $line != '  host '*'|'* ]] || shown=$(($(now) - start))
  done < <(run_lesson 01)
  echo "${shown:?no timeline was drawn}"
}

report() {
  local verdict=met
  (($2 <= $3)) || verdict=MISSED missed=3
  printf '%-42s %6d ms   at most %6d ms   %s\n' "$1" "$2" "$3" $verdict
}

head=$(git rev-parse HEAD)
mkdir "$scratch"/{then,now}
before=$(cd "$scratch/then" && first_timeline $release)
cd "$scratch/now"
after=$(first_timeline "$head")
report "first timeline (release: $before ms)" "$after" $((before / 2))

for main in lessons/*/main.cu; do
  lesson=${main%main.cu}
  echo '// An edit.' >>"$lesson/main.cu"
  start=$(now)
  run_lesson "$lesson" >"$scratch/output" || { cat "$scratch/output" && exit 1; }
  report "edit of $(basename "$lesson")" $(($(now) - start)) 5000
done
exit $missed
