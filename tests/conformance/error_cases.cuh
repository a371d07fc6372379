/// @file
/// Errors: which call reports them, and for how long.
#pragma once

#include "cases.cuh"

namespace cases {

CASE(the_last_error_is_kept_until_it_is_taken) {
  EXPECT_STATUS(cudaSetDevice(1000), cudaErrorInvalidDevice);
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT_STATUS(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_STATUS(cudaGetLastError(), cudaSuccess);
}

CASE(not_ready_is_no_error) {
  const Shut shut(nullptr);
  EXPECT_STATUS(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT_STATUS(cudaGetLastError(), cudaSuccess);
  shut.open();
}

CASE(a_launch_with_a_bad_shape_fails_and_runs_nothing) {
  int* log = new_device();
  append_digit<<<1, 2048>>>(log, 1, 0ns);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
  append_digit<<<0, 1>>>(log, 1, 0ns);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
  EXPECT(final_value(log) == 0);
}

template <int threads>
__global__ void __launch_bounds__(threads, 1) count_threads(int* count) {
  atomicAdd(count, 1);
}

CASE(a_block_cannot_exceed_the_launch_bounds) {
  int* count = new_device();
  count_threads<64><<<1, dim3(13, 5)>>>(count);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidValue);
  count_threads<64><<<1, dim3(8, 8)>>>(count);
  EXPECT(final_value(count) == 64);

  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, count_threads<96>));
  EXPECT(attributes.maxThreadsPerBlock == 96);
  int blocks = 0;
  int threads = 0;
  CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, count_threads<128>));
  EXPECT(threads == 128);
}

CASE(large_shared_memory_needs_an_opt_in) {
  const int most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  needs(most > attribute(cudaDevAttrMaxSharedMemoryPerBlock), "more than 48 KiB of shared memory");
  int* log = new_device();
  append_digit<<<1, 1, most>>>(log, 1, 0ns);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidValue);
  CUDA_CHECK(cudaFuncSetAttribute(append_digit, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  append_digit<<<1, 1, most>>>(log, 2, 0ns);
  EXPECT(final_value(log) == 2);
}

CASE(a_kernel_fault_comes_later_and_sticks) {
  void* data = nullptr;
  append(nullptr, nullptr, 1, 5ms);
  EXPECT_STATUS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  static_cast<void>(cudaGetLastError());
  EXPECT_STATUS(cudaMalloc(&data, 16), cudaErrorIllegalAddress);
  EXPECT_STATUS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

CASE(after_a_fault_callbacks_run_and_host_functions_do_not) {
  static volatile bool function_ran = false;
  static volatile cudaError_t callback_status = cudaSuccess;
  cudaStream_t stream = new_stream();
  append_late(stream, nullptr, 1);
  CUDA_CHECK(cudaLaunchHostFunc(stream, [](void*) { function_ran = true; }, nullptr));
  CUDA_CHECK(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t status, void*) { callback_status = status; }, nullptr,
      0));
  EXPECT_STATUS(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
  for (int tries = 0; tries < 500 && callback_status == cudaSuccess; ++tries) rest(10ms);
  EXPECT(!function_ran && callback_status != cudaSuccess);
}

CASE(a_host_function_may_not_allocate) {
  cudaError_t status = cudaSuccess;
  const auto allocate = [](void* result) {
    void* data = nullptr;
    *static_cast<cudaError_t*>(result) = cudaMalloc(&data, 16);
  };
  CUDA_CHECK(cudaLaunchHostFunc(new_stream(), allocate, &status));
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT_STATUS(status, cudaErrorNotPermitted);
}

CASE(running_out_of_memory_is_not_sticky) {
  void* data = nullptr;
  EXPECT_STATUS(cudaMalloc(&data, std::size_t{1} << 50U), cudaErrorMemoryAllocation);
  EXPECT_STATUS(cudaMalloc(&data, 16), cudaSuccess);
}

CASE(only_what_was_allocated_can_be_freed) {
  std::vector<int> plain(4);
  int* data = new_device(4);
  EXPECT_STATUS(cudaFree(nullptr), cudaSuccess);
  EXPECT_STATUS(cudaFree(plain.data()), cudaErrorInvalidValue);
  EXPECT_STATUS(cudaFreeHost(plain.data()), cudaErrorInvalidValue);
  EXPECT_STATUS(cudaFree(data), cudaSuccess);
  EXPECT_STATUS(cudaFree(data), cudaErrorInvalidValue);
}

CASE(a_copy_past_the_end_is_refused) {
  constexpr std::size_t count = std::size_t{1} << 20U;
  std::vector<int> plain(4 * count);
  int* data = new_device(count);
  EXPECT_STATUS(cudaMemcpy(data, plain.data(), 4 * count * sizeof(int), cudaMemcpyHostToDevice),
                cudaErrorInvalidValue);
  EXPECT_STATUS(cudaMemset(data, 0, 4 * count * sizeof(int)), cudaErrorInvalidValue);
}

CASE(a_copy_needs_pointers_unless_it_is_empty) {
  int value = 0;
  EXPECT_STATUS(cudaMemcpy(nullptr, &value, sizeof value, cudaMemcpyHostToDevice),
                cudaErrorInvalidValue);
  EXPECT_STATUS(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice), cudaSuccess);
}

CASE(unknown_flags_are_refused) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  EXPECT_STATUS(cudaStreamCreateWithFlags(&stream, 0x1000), cudaErrorInvalidValue);
  EXPECT_STATUS(cudaEventCreateWithFlags(&event, 0x1000), cudaErrorInvalidValue);
}

CASE(errors_have_cudas_numbers_and_words) {
  EXPECT(cudaErrorInvalidValue == 1 && cudaErrorNotReady == 600 && cudaErrorIllegalAddress == 700);
  EXPECT(std::string(cudaGetErrorName(cudaErrorNotReady)) == "cudaErrorNotReady");
  EXPECT(std::string(cudaGetErrorString(cudaErrorMemoryAllocation)) == "out of memory");
}

}  // namespace cases
