#!/usr/bin/env bash
# An instructor adds an assignment and hands it out; the handout grades with no solution.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

copy_course mine
cp "$course/Makefile" mine/
cp "$reference" mine/lessons/22_new/assignment/my_notes.cu
cp "$reference" mine/lessons/22_new/solved.cu
expect 0 "$grader" handout --course mine --out handout
[[ ! -e handout/tests ]] || fail "the handout has tests/"
! grep -rlF 'Assignment 02, reference' handout || fail "the handout has a solution"

# Only the whole course offers the targets that need tests/.
for target in test lint pages fidelity ship-profile bench; do
  expect 0 make -C mine help BACKEND=sim
  has "^  $target "
  expect 0 make -C handout help BACKEND=sim
  has '^  grade '
  lacks "^  $target "
  expect 2 make -C handout $target BACKEND=sim
  has 'needs the whole course'
done

expect 0 "$grader" grade 22 --course handout
has '^score: 40/100$'
has 'target'
# There is no reference to race, so the simulator judges speed even where a GPU is asked for.
expect 0 "$grader" grade 22 "$reference" --course handout --backend gpu
has '^score: 100/100$'

# An untouched handout is replaced; one that somebody has worked in is not.
expect 0 "$grader" handout --course mine --out handout
echo '// my work' >>handout/lessons/22_new/assignment/starter.cu
expect 2 "$grader" handout --course mine --out handout
has 'my work' handout/lessons/22_new/assignment/starter.cu

cp "$reference" mine/lessons/22_new/assignment/starter.cu
expect 2 "$grader" handout --course mine --out another
has 'would give the solution away'

solve_with '' >mine/tests/grade/solutions/22_new/reference.cu
expect 1 "$grader" grade 22 --course mine
has 'the reference solution of assignment 22 fails'
