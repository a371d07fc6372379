# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared with helpers.bash and the tests
# What the grading scenarios share.
load ../../helpers

grader=$build/bin/streams-grade
starter=$repository/lessons/02_default_stream/assignment/starter.cu
reference=$repository/tests/grade/solutions/02_default_stream/reference.cu
export COLUMNS=1000

needs_a_sandbox() {
  bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null || skip "bubblewrap does not work here"
}

# Prints a submission for assignment 02 whose solve() has the given body.
solve_with() {
  printf '#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include "task.hpp"\n'
  printf 'void election::solve(const Job& job) { %s }\n' "$1"
}

# Makes a course in the folder $1 whose only assignment is a copy of 02, as lesson 22.
copy_course() {
  mkdir -p "$1/lessons/22_new" "$1/tests/grade/solutions/22_new"
  cp -r "$repository/common" "$1/"
  cp -r "$(dirname "$starter")" "$1/lessons/22_new/"
  cp "$reference" "$1/tests/grade/solutions/22_new/"
}
