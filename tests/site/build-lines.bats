# The "Build:" lines of the lesson $STREAMS_LESSON.
load ../helpers

@test "each works exactly as written, with the lessons and common/ in view" {
  needs nvcc
  ln -s "$repository/lessons" "$repository/common" .
  mapfile -t commands < <(sed -n 's|^/// Build: ||p' "lessons/$STREAMS_LESSON"/m*.cu)
  ((${#commands[@]})) || fail "there is no such line"
  for command in "${commands[@]}"; do
    bash -c "$command"
    expect 0 --repeat "./${command##* }" --help
  done
}
