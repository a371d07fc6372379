# The capstone's editions, from the handout to the gradebook.
load capstone

@test "the course holds the edition of the empty seed" {
  draw own '' ''
  cmp own/starter.cu "$public/starter.cu"
  cmp own/driver.cu "$public/driver.cu"
  cmp own/reference.cu "$solutions/reference.cu"
}

@test "an edition takes its own solution, and not the public one" {
  check_seed "$seed" "$solutions/reference.cu"
}

@test "students get their own editions, and are graded on them" {
  needs unzip
  needs_a_sandbox
  run -0 "$grader" handout 29 --seed "$seed" --roster roster.csv --course "$repository" --out handout
  unzip -q handout-29_capstone/ngann_11.zip -d ann
  ! find handout ann -name 'reference.cu' -o -name 'edition.py' | grep . || fail "a solution is handed out"
  ! grep -rlF -e "$seed" -e 'void run_towers' handout || fail "the handout has a service, or the seed"
  ! grep -rlF "$seed" ann || fail "an edition has the seed"
  draw of_ann "$seed" 11
  draw of_bob "$seed" 12
  cmp of_ann/starter.cu ann/lessons/29_capstone/assignment/starter.cu
  cp -r ann/lessons handout/
  expect 0 '^score: 0/100$' "$grader" grade 29 --course handout
  expect 0 '^score: 100/100$' "$grader" grade 29 of_ann/reference.cu --course handout
  expect_one_line 2 'no editions in this copy' "$grader" grade 29 --seed "$seed" --student 12 --course handout

  mkdir class
  for name in ngann_11 bobob_12 stranger_13; do cp of_ann/reference.cu "class/${name}_1_starter.cu"; done
  options=(class --roster roster.csv --course "$repository" --out grades)
  run -4 "$grader" grade-all "${options[@]}" --seed "$seed"
  file_has grades/gradebook.csv '^"Ng, Ann",100,' '^"Bo, Bob",,needs a look.*is for edition' '^"stranger",,needs a look.*no edition'
  # The comment does not choose the edition.
  { grep '^/// Edition' of_bob/starter.cu && unmarked of_ann/reference.cu; } >class/bobob_12_1_starter.cu
  run -4 "$grader" grade-all "${options[@]}" --seed "$seed"
  has 'ngann \(graded before\)'
  file_has grades/gradebook.csv '^"Bo, Bob",[1-3]?[0-9],graded.*of the answers are wrong'
  # A forgotten seed must not become a class of zeros.
  run -4 "$grader" grade-all "${options[@]}"
  file_lacks grades/gradebook.csv ',graded'
}

@test "a seed that cannot work is refused" {
  refused() { expect_one_line 2 "$1" "$grader" "${@:2}" --course "$repository"; }
  refused 'at least 12 characters' handout 29 --seed 2027 --roster roster.csv --out handout
  [[ ! -e handout ]] || fail "it wrote a handout first"
  refused 'both SEED and ROSTER' handout 29 --seed "$seed" --out handout
  refused 'both SEED and ROSTER' gradescope 29 --roster roster.csv --out zips
  refused 'none takes a SEED' handout 02 --seed "$seed" --roster roster.csv --out handout
  refused 'both SEED and STUDENT' grade 29 --seed "$seed"
  refused 'takes no SEED' grade 02 --seed "$seed" --student 11
}
