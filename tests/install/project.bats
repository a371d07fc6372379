# Builds an ordinary CUDA project for the simulator, with the toolchain file.
load installing

# build_project PREFIX GENERATOR
build_project() {
  local streamscope=$1/bin/streamscope
  cp -r "$BATS_TEST_DIRNAME/project" .
  cmake -S project -B built -G "$2" --toolchain "$1/lib/streamscope/toolchain.cmake"
  cmake --build built
  file_lacks built/CMakeCache.txt '^CUDA[A-Za-z_]*:FILEPATH=.*/libcu.*\.so' # a real toolkit's
  run -0 "$streamscope" sim built/waves
  has '^two waves, one sum: 6048$' 'reverse_and_scale' '^0 errors'

  # The race is between a C file and a kernel in a shared library.
  run -0 "$streamscope" sim built/waves -- early
  has '^error: host-race' 'sum.c:3' 'scale.cu:[0-9]+'

  sed -i 's/count = 64/count = 4/' project/waves.hpp
  cmake --build built
  expect 0 '^two waves, one sum: 18$' built/waves
}

@test "from an installation that was moved, with Makefiles" {
  cmake --install "$build" --prefix "$PWD/first place"
  mv 'first place' prefix
  build_project "$PWD/prefix" 'Unix Makefiles'
}

@test "from the build tree, with Ninja" {
  needs ninja
  build_project "$build" Ninja
}

@test "with Thrust and cuBLAS, from an installation" {
  [[ -x $build/test-bin/library_thrust && -x $build/test-bin/library_cublas ]] ||
    skip 'CUDA 13.0 or Eigen is not installed'
  cmake --install "$build" --prefix "$PWD/prefix"
  cmake -S "$BATS_TEST_DIRNAME/solver" -B built --toolchain "$PWD/prefix/lib/streamscope/toolchain.cmake"
  cmake --build built
  run -0 prefix/bin/streamscope sim built/solver
  has '^eigenvalue 34.00$' 'cublas::gemv' '^0 errors'

  run -0 prefix/bin/streamscope sim built/solver -- unordered
  has '^error: race' 'main.cu:[0-9]+' 'iteration.cpp:[0-9]+'
}
