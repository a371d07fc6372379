# The handout of the whole course.
load grading

@test "it builds by itself, and gives the scores that the course gives" {
  run -0 "$grader" handout --course "$repository" --out handout
  cd handout
  for solutions in "$repository"/tests/grade/solutions/*; do
    run -0 make grade BACKEND=sim "LESSON=${solutions##*/}" "FILE=$solutions/reference.cu"
    has '^score: 100/100$'
  done
  run -0 make hint BACKEND=sim LESSON=6
  has 'Hint 1 of 2'
  run -0 make progress BACKEND=sim
  has '^([0-9]+) of \1 at full marks'
}
