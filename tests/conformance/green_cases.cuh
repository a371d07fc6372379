/// @file
/// Green contexts.
#pragma once

#include "driver_calls.cuh"

namespace cases {

/// Holds its places on the device for a while.
static __global__ void occupy(lab::WorkTime length) { lab::spin_for(length); }

CASE(a_split_hands_out_every_multiprocessor_once) {
  const Split split = split_off(7);
  const unsigned count = attribute(cudaDevAttrMultiProcessorCount);
  EXPECT(all_multiprocessors().sm.smCount == count);
  EXPECT(split.few.sm.smCount >= 7 && split.few.sm.smCount <= 8);
  EXPECT(split.few.sm.smCount + split.rest.sm.smCount == count);
  CUdevResource own{};
  DRIVER_CHECK(DRIVER(cuGreenCtxGetDevResource)(new_green_context(split.few), &own,
                                                CU_DEV_RESOURCE_TYPE_SM));
  EXPECT(own.sm.smCount == split.few.sm.smCount);
}

CASE(a_split_cannot_be_too_large_or_split_again) {
  const CUdevResource all = all_multiprocessors();
  const Split split = split_off(8);
  const auto split_by_count = DRIVER(cuDevSmResourceSplitByCount);
  CUdevResource group{};
  unsigned groups = 1;
  EXPECT(split_by_count(&group, &groups, &all, nullptr, 0, all.sm.smCount + 1) != CUDA_SUCCESS);
  groups = 1;
  EXPECT(split_by_count(&group, &groups, &split.rest, nullptr, 0, 8) != CUDA_SUCCESS);
}

CASE(a_green_stream_must_be_non_blocking_and_the_runtime_hears_of_no_driver_error) {
  CUgreenCtx green = new_green_context(split_off(8).few);
  CUstream stream = nullptr;
  const CUresult status = DRIVER(cuGreenCtxStreamCreate)(&stream, green, CU_STREAM_DEFAULT, 0);
  const char* name = nullptr;
  DRIVER_CHECK(DRIVER(cuGetErrorName)(status, &name));
  EXPECT(std::strcmp(name, "CUDA_ERROR_INVALID_VALUE") == 0);
  CUDA_CHECK(cudaGetLastError());
  DRIVER_CHECK(DRIVER(cuStreamDestroy)(new_green_stream(green)));
  DRIVER_CHECK(DRIVER(cuGreenCtxDestroy)(green));
}

CASE(green_streams_are_ordered_by_events_and_by_a_device_sync) {
  int* log = new_pinned();
  const Split split = split_off(8);
  cudaStream_t first = new_green_stream(new_green_context(split.few));
  cudaStream_t second = new_green_stream(new_green_context(split.rest));
  cudaEvent_t done = new_event();
  append_late(first, log, 1);
  CUDA_CHECK(cudaEventRecord(done, first));
  CUDA_CHECK(cudaStreamWaitEvent(second, done));
  append(second, log, 2, 10ms);
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT(*log == 12);
}

CASE(a_full_green_context_holds_up_its_own_kernels_and_no_others) {
  int* log = new_device();
  const Split split = split_off(8);
  CUgreenCtx small = new_green_context(split.few);
  cudaStream_t filler = new_green_stream(small);
  cudaStream_t neighbour = new_green_stream(small);
  cudaStream_t outsider = new_green_stream(new_green_context(split.rest));
  for (cudaStream_t stream : {filler, neighbour, outsider}) occupy<<<1, 1, 0, stream>>>(0ns);
  CUDA_CHECK(cudaDeviceSynchronize());
  constexpr unsigned threads = 512;
  const unsigned room =
      split.few.sm.smCount * attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / threads;
  occupy<<<room, threads, 0, filler>>>(200ms);
  rest(20ms);
  append(neighbour, log, 2);
  rest(20ms);
  append(outsider, log, 1);
  EXPECT(final_value(log) == 12);
}

}  // namespace cases
