# The assignment that needs NVIDIA's libraries, where they are hard to reach.
load grading

solution=$repository/tests/grade/solutions/22_libraries/reference.cu

setup() {
  start_afresh
  run "$grader" gradescope 22 --course "$repository" --out zips
  ((status != 77)) || skip "$output"
  ((status == 0)) || fail "$output"
}

@test "an autograder brings the headers, and the sandbox finds them there" {
  needs unzip
  needs_a_sandbox
  unzip -q zips/22_libraries.zip -d source
  mkdir class && cp "$solution" class/ann.cu
  STREAMSCOPE_TOOLKIT=$work/source/course/toolkit run -0 "$grader" grade-all class --course source/course --out grades
  file_has grades/gradebook.csv '^"ann",100,'
}

@test "without the headers, it is not graded, and a handout has the other assignments" {
  export STREAMSCOPE_TOOLKIT=$work
  expect_one_line 77 'headers of CUDA 13.0' "$grader" grade 22 "$solution" --course "$repository" --progress progress
  copy_course mine
  mkdir mine/lessons/23_libraries
  cp -r "$repository/lessons/22_libraries/assignment" mine/lessons/23_libraries/
  expect 0 'Assignment 23 is left out' "$grader" handout --course mine --out handout
  [[ -d handout/lessons/22_new/assignment && ! -e handout/lessons/23_libraries ]] || fail "expected only 22"
}
