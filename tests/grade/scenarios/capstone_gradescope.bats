# The capstone's editions on Gradescope.
load capstone

@test "an autograder goes by the address of whoever handed in" {
  needs unzip
  run -0 "$grader" gradescope 29 --seed "$seed" --roster roster.csv --course "$repository" --out zips
  unzip -q zips/29_capstone.zip -d source
  ! grep -rlF "$seed" source || fail "the zip has the seed"
  ! find source -name reference.cu | grep . || fail "the zip has a solution"
  draw of_ann "$seed" 11
  mkdir submission && cp of_ann/reference.cu submission/
  handed_in_by() {
    jq -n '{users: [{email: $ARGS.positional[]}]}' --args "$@" >metadata.json
    run -0 "$grader" autograde 29 submission --metadata metadata.json --no-sandbox --course source/course
  }
  handed_in_by Ann@example.edu
  has '^ *"score": 100,'
  handed_in_by bob@example.edu
  has 'is for edition'
  handed_in_by bob@example.edu ann@example.edu
  has 'just one edition'
  handed_in_by nobody@example.edu
  has 'just one edition'
}
