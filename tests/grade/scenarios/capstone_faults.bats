# The capstone's faults, one at a time.
load capstone

@test "streamscope finds each fault alone, and nothing in the solution" {
  draw each "$seed" 7 --each
  (($(wc -l <each.faults) >= 12)) || fail "expected twelve faults or more"
  grade_in "$seed" 7 each/reference.cu --trace run.json
  run -0 "$streamscope" check run.json --strict --range 'graded call'
  while read -r fault finding; do
    grade_in "$seed" 7 "each/$fault.cu" --trace run.json
    report_satisfies '.score > 5 and .score < 90'
    # A wrong fault is looked for in the whole run, as the task page says.
    "$streamscope" check run.json --json >found.json &&
      "$streamscope" explain run.json --range 'graded call' --json >found.json
    jq -e --arg id "$finding" --arg file "$fault.cu" 'any(.findings[];
      .id == $id and .severity != "note" and any(.locations[]; contains($file)))' found.json >/dev/null ||
      fail "$fault is not found as $finding: $(<found.json)"
  done <each.faults
}
