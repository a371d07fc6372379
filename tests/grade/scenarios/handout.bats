# An instructor adds an assignment and hands it out.
load grading

@test "the handout grades with no solution in it" {
  copy_course mine
  cp "$repository/Makefile" mine/
  cp "$reference" mine/lessons/22_new/assignment/my_notes.cu
  cp "$reference" mine/lessons/22_new/solved.cu
  run -0 "$grader" handout --course mine --out handout
  [[ ! -e handout/tests ]] || fail "the handout has tests/"
  ! grep -rlF 'Assignment 02, reference' handout || fail "the handout has a solution"

  # Only the whole course offers the targets that need tests/.
  for target in test lint pages fidelity ship-profile bench; do
    run -0 make -C mine help BACKEND=sim
    has "^  $target "
    run -0 make -C handout help BACKEND=sim
    has '^  grade '
    lacks "^  $target "
    run -2 make -C handout $target BACKEND=sim
    has 'needs the whole course'
  done

  run -0 "$grader" grade 22 --course handout
  has '^score: 0/100$'
  has 'target'
  # There is no reference to race, so the simulator judges speed even where a GPU is asked for.
  run -0 "$grader" grade 22 "$reference" --course handout --backend gpu
  has '^score: 100/100$'

  # Its target holds only for the inputs that it was made with. Marks may be moved.
  cp -r handout changed
  rubric=changed/lessons/22_new/assignment/rubric.json
  sed -i 's/"results": 25, "races": 10/"results": 20, "races": 15/' $rubric
  run -0 "$grader" grade 22 "$reference" --course changed
  for change in '.inputs.timed = 9' '.inputs.sizes = [2]'; do
    jq "$change" handout/lessons/22_new/assignment/rubric.json >$rubric
    run -2 "$grader" grade 22 "$reference" --course changed
    has 'made for other inputs'
  done

  # The instructor chooses the assignments and the hints. The last hint is the solution.
  (($(grep -c '^## Hint' handout/lessons/22_new/assignment/hints.md) == 2)) || fail "expected two hints"
  run -0 "$grader" handout 02,03 --hints 0 --course "$repository" --out two
  [[ $(echo two/lessons/*/assignment) == 'two/lessons/02_default_stream/assignment two/lessons/03_per_thread_default/assignment' ]] ||
    fail "expected assignments 02 and 03"
  [[ -e two/lessons/06_copy_compute_overlap/more.cu ]] || fail "a lesson is missing"
  run -0 "$grader" hint 02 --course two
  has 'no more hints'
  lacks 'Hint 1'

  # An untouched handout is replaced; one that somebody has worked in is not.
  run -0 "$grader" handout --course mine --out handout
  echo '// my work' >>handout/lessons/22_new/assignment/starter.cu
  run -2 "$grader" handout --course mine --out handout
  file_has handout/lessons/22_new/assignment/starter.cu 'my work'

  cp "$reference" mine/lessons/22_new/assignment/starter.cu
  run -2 "$grader" handout --course mine --out another
  has 'would give the solution away'

  solve_with '' >mine/tests/grade/solutions/22_new/reference.cu
  run -1 "$grader" grade 22 --course mine
  has 'the reference solution of assignment 22 fails'
}
