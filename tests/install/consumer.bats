# Builds a project outside the checkout with nvcc.
load installing

# Any further arguments are for CMake. Without a GPU the program can only say that there is none.
build_and_run() {
  cmake -S project -B build -DCMAKE_CUDA_ARCHITECTURES=75-virtual "$@"
  cmake --build build
  expect 0 'twice 999 is 1998|could not use a GPU' build/consumer
}

@test "through find_package on an installation, and through FetchContent from a local git URL" {
  CUDACXX=$(command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc) || skip "nvcc is not installed"
  export CUDACXX

  cp -r "$BATS_TEST_DIRNAME/consumer" project
  cmake --install "$build" --prefix "$PWD/first place"
  mv 'first place' prefix
  build_and_run -DCMAKE_PREFIX_PATH="$PWD/prefix"
  rm -r prefix build/consumer

  publish_checkout origin
  build_and_run -DLAB_URL="file://$PWD/origin"
  objects=$(find build -name '*.o' -not -path '*/CompilerId*')
  [[ $objects == build/CMakeFiles/consumer.dir/main.cu.o ]] || fail "it built more than its own file: $objects"
}
