# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared with helpers.bash and the tests
# What the capstone's scenarios share.
load grading

public=$repository/lessons/29_capstone/assignment
solutions=$repository/tests/grade/solutions/29_capstone

seed='a secret of the instructor'

setup() {
  start_afresh
  needs python3
  printf '%s\n' 'Student,ID,SIS Login ID,Section' '"Ng, Ann",11,ann,A' '"Bo, Bob",12,Bob@example.edu,A' >roster.csv
}

# draw FOLDER SEED STUDENT [--each]: writes an edition, and the list of its faults in FOLDER.faults.
draw() { python3 "$solutions/edition.py" "$@" >"$1.faults"; }

# grade_in SEED STUDENT FILE [OPTION...]: grades the file in that edition, into report.json.
grade_in() {
  "$grader" grade 29 "${@:3}" --seed "$1" --student "$2" --json --course "$repository" \
    --progress progress >report.json
}

report_satisfies() { jq -e "$1" report.json >/dev/null || fail "expected $1 of: $(<report.json)"; }

# Prints a solution without the comment that says which edition it is for.
unmarked() { grep -v '^/// Edition' "$1"; }

# check_seed SEED OTHER: the starter fails, the solution passes, and the file OTHER does not.
check_seed() {
  draw own "$1" 7
  echo "$1: $(<own.faults)"
  (($(wc -l <own.faults) == 6)) || fail "expected six faults"
  # It scores 0 only if it has three errors or more: fewer count as progress.
  grade_in "$1" 7 own/starter.cu
  report_satisfies '.score == 0 and any(.checks[1:3][]; .verdict == "failed")'
  grade_in "$1" 7 own/reference.cu
  report_satisfies '.score == 100'
  unmarked "$2" >other.cu
  grade_in "$1" 7 other.cu
  report_satisfies '.score < 40 and (.checks[1].notes[0] | test("of the answers are wrong"))'
}
