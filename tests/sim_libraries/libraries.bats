# What the simulator's compiler says of libraries, and what they leave in a trace.
load ../helpers

needs_toolkit() {
  run "$build/test-bin/library_standard"
  ((status != 77)) || skip 'CUDA 13.0 is not installed'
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

  printf '%s\n' '#include <cub/cub.cuh>' 'using Sort = cub::BlockMergeSort<int, 32, 1>;' \
    'int main() { cub::DeviceCopy::Batched(); cub::DeviceReduce::ReduceByKey(); }' >names.cu
  expect_one_line 1 '^names.cu:2: .*not support BlockMergeSort, DeviceCopy, ReduceByKey .*CUB' \
    "$streamscope-simcc" -c names.cu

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

@test "no_notes_on_thrusts_own_memory" {
  needs_toolkit
  [[ -x $streamscope ]] || skip 'streamscope is not built'
  for case in sorts reductions; do
    run -0 "$streamscope" sim "$build/test-bin/library_thrust" -- "$case"
    has '^0 errors'
    lacks '^note: (host-race|unwritten-read)'
  done
}

@test "lines_of_thrust_calls" {
  needs_toolkit
  [[ -x $streamscope ]] || skip 'streamscope is not built'
  for case in vectors reductions scans sorts selections by_key; do
    "$streamscope" sim -o "$case.json" "$build/test-bin/library_thrust" -- "$case"
    file_has "$case.json" '"cat":"site".*thrust.cu"'
    file_lacks "$case.json" '"cat":"site".*"file":"[^"]*/(cccl|streamscope/sim)/' '"cat":"site".*"file":""'
  done
}

@test "race_in_thrust" {
  needs_toolkit
  [[ -x $streamscope ]] || skip 'streamscope is not built'
  run -0 "$streamscope" sim "$build/test-bin/library_thrust" -- two_streams
  has '^error: race' 'for_each<DeviceFor>' 'device_wide<DeviceReduce>' 'thrust.cu:[0-9]+'
  lacks 'library_launch'
}

@test "mdspan_of_cuda_12" {
  needs_toolkit
  cat >narrow.cu <<'END'
#include <cuda/std/mdspan>
int last(cuda::std::mdspan<const int, cuda::std::dextents<int, 2>> view) { return view(1, 2); }
int main() { const int values[6] = {0, 0, 0, 0, 0, 7}; return last(cuda::std::mdspan(values + 0, 2, 3)); }
END
  "$streamscope-simcc" narrow.cu -o narrow
  run -7 ./narrow
}

@test "missing_cublas" {
  printf '%s\n' '#include <cublas_v2.h>' 'int main() { cublasStrsm(0); cublasHgemm(0); }' >rare.cu
  expect_one_line 1 '^rare.cu:2: .*not support cublasStrsm, cublasHgemm .of cuBLAS, only' "$streamscope-simcc" rare.cu

  mkdir -p bare/bin bare/lib/streamscope
  cp "$streamscope-simcc" bare/bin
  ln -s "$build/include" bare
  ln -s "$build/lib/streamscope/libstreams_sim.a" bare/lib/streamscope
  printf '%s\n' '#include <cublas_v2.h>' 'int main() { cublasCreate(0); cublasSscal(0, 0, 0, 0, 0); }' >plain.cpp
  expect_one_line 1 'cublasCreate_v2, cublasSscal_v2 .*install libeigen3-dev' bare/bin/streamscope-simcc plain.cpp
}
