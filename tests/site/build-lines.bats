# The "Build:" lines of the lesson $STREAMS_LESSON.
load ../helpers

@test "each works exactly as written, with the lessons and common/ in view" {
  needs nvcc
  ln -s "$repository/lessons" "$repository/common" .
  mapfile -t commands < <(sed -n 's|^/// Build: ||p' "lessons/$STREAMS_LESSON"/m*.cu)
  ((${#commands[@]})) || fail "there is no such line"
  # Without a driver, a program that is linked with -lcuda starts on the toolkit's stub.
  if ! ldconfig -p | grep -q 'libcuda\.so\.1'; then
    ln -s "$(nvcc --dryrun -c unused.cu 2>&1 | grep -om1 '/[^"]*/stubs')/libcuda.so" libcuda.so.1
    export LD_LIBRARY_PATH=$PWD
  fi
  for command in "${commands[@]}"; do
    bash -c "$command"
    expect 0 --repeat "./${command##* }" --help
  done
}
