#!/usr/bin/env bash
# A hundred submissions give a hundred rows, and each broken one is explained.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkdir class
for number in {001..100}; do
  case $number in
    *0) solve_with 'this does not compile' ;;
    *5) solve_with 'abort();' ;;
    *[1-4]) cat "$starter" ;;
    *) cat "$reference" ;;
  esac >"class/student $number.cu"
done

expect 0 "$grader" grade-all class --course "$course" --out grades
rows() { (($(grep -cE -- "$2" grades/gradebook.csv) == $1)) || fail "expected $1 rows like $2"; }
rows 100 '^"student [0-9]+",'
rows 40 '",100,graded'
rows 40 '",40,graded'
rows 10 '",0,graded.*does not compile'
rows 10 '",5,graded.*crashed'
