# Makes each slip of tests/grade/slips/$STREAMS_LESSON.txt in the reference solution. The first
# line of feedback must name it, and it must score above the starter and below the reference; if it
# makes the work wrong, below any right solution.
#   # what the student did
#   - text of the reference, which must occur once
#   + what replaces it; \n is a new line
#   = a regular expression for the feedback
load grading

grade() { "$grader" grade "$lesson" "$@" --json --course "$repository" --progress progress >report.json; }

judge() {
  local first score most=99
  printf '%s\n' "$source" >slip.cu
  grade slip.cu
  first=$(jq -r 'first(.checks[] | select(.verdict == "failed" or .verdict == "partial")) | "\(.goal): \(.notes[0])"' report.json)
  score=$(jq .score report.json)
  jq -e '[.checks[:3][].verdict] | unique == ["passed"]' report.json >/dev/null || most=$((least_right - 1))
  printf '%s: %s\n  %s\n' "$title" "$score" "$first"
  ((++slips))
  [[ $first =~ $1 ]] && ((untouched < score && score <= most)) && return
  echo "FAILED: expected more than $untouched, at most $most, and: $1"
  failed=1
}

@test "each slip is named and priced" {
  lesson=$STREAMS_LESSON slips=0 failed=0
  grade
  untouched=$(jq .score report.json)
  least_right=$(jq '[.checks[:3][].out_of] | add' report.json)

  while IFS= read -r line; do
    text=${line:2}
    case $line in
      '#'*) title=$text source=$(<"$repository/tests/grade/solutions/$lesson/reference.cu") ;;
      -*) old=$text ;;
      +*)
        [[ $source == *"$old"* && $source != *"$old"*"$old"* ]] || fail "the reference must hold this once: $old"
        source=${source%%"$old"*}${text//\\n/$'\n'}${source#*"$old"}
        ;;
      =*) judge "$text" ;;
    esac
  done <"$repository/tests/grade/slips/$lesson.txt"
  ((slips >= 5 && failed == 0))
}
