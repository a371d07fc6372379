# The test of the questions' answers must be able to fail.
load ../helpers

# after_edit LESSON SED_SCRIPT REGEX: the test fails on the edited page, and says REGEX.
after_edit() {
  needs node
  [[ -d $repository/node_modules ]] || skip "node_modules/ is missing; run npm ci"
  sed -E "/^## Questions/,\$ { $2; }" "$repository"/lessons/"$1"_*/README.md >README.md
  STREAMS_LESSON=$work STREAMS_BUILD=$build expect 1 "$3" node --test "$repository/tests/teach/answers.test.mjs"
}

@test "another_choice_is_wrong_in_each_kind_of_question" {
  local next='s/^\*\*\(c\)/**(_)/; s/^\*\*\(b\)/**(c)/; s/^\*\*\(a\)/**(b)/; s/^\*\*\(_\)/**(a)/'
  after_edit 01 "$next" 'fail 3$'
  after_edit 16 "$next" 'fail 3$'
}

@test "an_answer_may_not_hold_by_luck" {
  after_edit 19 '/^cudaStreamSynchronize/s/.*/cpu_work(9ms);/' 'must not hold by luck'
}
