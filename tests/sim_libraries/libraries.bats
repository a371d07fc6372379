# What the simulator's compiler says of libraries, and what they leave in a trace.
load ../helpers

needs_toolkit() {
  [[ -x $build/test-bin/library_standard ]] || skip 'CUDA 13.0 is not installed'
}

@test "no_toolkit" {
  for header in cuda/std/span thrust/sort.h cub/cub.cuh cuda_fp16.h nvtx3/nvtx3.hpp; do
    echo "#include <$header>" >uses.cu
    expect_one_line 1 "^uses.cu:1: error: .* $header .without the headers of CUDA 13.0: install" \
      env STREAMSCOPE_TOOLKIT="$PWD" "$streamscope-simcc" -c uses.cu
  done
}

@test "toolkit_of_another_version" {
  mkdir -p include/cccl/cuda/std/__cccl
  echo '#define CCCL_VERSION 2008002' >include/cccl/cuda/std/__cccl/version.h
  echo '#include <cuda/std/__cccl/version.h>' >uses.cu
  expect_one_line 1 'headers of CUDA 13.0' env STREAMSCOPE_TOOLKIT="$PWD" "$streamscope-simcc" -c uses.cu
}

@test "missing_parts" {
  needs_toolkit
  for header in cuda/pipeline cuda_fp8.h cub/device/device_segmented_sort.cuh; do
    echo "#include <$header>" >uses.cu
    expect_one_line 1 "^uses.cu:.* error: the simulator does not support $header" "$streamscope-simcc" -c uses.cu
  done

  echo '#include <cuda/std/spam>' >misspelt.cu
  run -1 "$streamscope-simcc" -c misspelt.cu
  has 'cuda/std/spam: No such file'
  lacks 'install'
}

@test "names_of_ranges" {
  needs_toolkit
  STREAMSCOPE_TRACE=$PWD/trace.json "$build/test-bin/library_standard" ranges
  file_has trace.json* '"ranges"' '"plain text"' '"wide text"'
}
