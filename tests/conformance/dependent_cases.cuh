/// @file
/// Programmatic dependent launch.
#pragma once

#include "newer_calls.cuh"
#include "nodes.cuh"

namespace cases {

/// Lets the next kernel start. It notes `*log` in `*seen` at once, and appends a digit only after
/// the kernel ahead of it has ended.
static __global__ void append_after_sync(int* log, [[maybe_unused]] int* seen, int digit,
                                         lab::WorkTime delay) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  if (seen != nullptr) *seen = *static_cast<volatile int*>(log);
  cudaGridDependencySynchronize();
#endif
  lab::spin_for(delay);
  *log = (*log * 10) + digit;
}

/// Two zeroed ints, if the kernel was compiled with the two calls.
inline int* new_log_and_seen() {
  cudaFuncAttributes compiled{};
  CUDA_CHECK(cudaFuncGetAttributes(&compiled, append_after_sync));
  needs(compiled.ptxVersion >= 90, "code for compute capability 9.0");
  return new_device(2);
}

/// Launches append_after_sync as a programmatic launch.
inline void append_early(cudaStream_t stream, int* log, int* seen, int digit,
                         std::chrono::nanoseconds delay = 0ns) {
  launch_early(stream, 1, append_after_sync, log, seen, digit, delay);
}

CASE(a_dependent_launch_starts_early_and_then_waits) {
  int* log = new_log_and_seen();
  cudaStream_t stream = new_stream();
  append_after_sync<<<1, 1, 0, stream>>>(log, nullptr, 1, 30ms);
  append_early(stream, log, nullptr, 2);
  append_early(stream, log, log + 1, 3);
  EXPECT(final_value(log) == 123 && final_value(log + 1) == 0);
}

CASE(a_captured_dependent_launch_starts_early_too) {
  int* log = new_log_and_seen();
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append_after_sync<<<1, 1, 0, stream>>>(log, nullptr, 1, 30ms);
  append_early(stream, log, log + 1, 2);
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  EXPECT(value_after(executable_of(graph), log) == 12 && final_value(log + 1) == 0);
}

CASE(a_trigger_does_nothing_for_a_plain_launch) {
  int* log = new_log_and_seen();
  cudaStream_t stream = new_stream();
  append_after_sync<<<1, 1, 0, stream>>>(log, nullptr, 1, 30ms);
  append_after_sync<<<1, 1, 0, stream>>>(log, log + 1, 2, 0ns);
  EXPECT(final_value(log) == 12 && final_value(log + 1) == 1);
}

CASE(a_stream_waits_for_a_kernel_that_a_dependent_launch_overtook) {
  int* log = new_log_and_seen();
  cudaStream_t stream = new_stream();
  append_after_sync<<<1, 1, 0, stream>>>(log, nullptr, 1, 30ms);
  launch_early(stream, 1, append_digit, log + 1, 5, 0ns);
  append(stream, log, 2);
  EXPECT(final_value(log) == 12 && final_value(log + 1) == 5);
}

}  // namespace cases
