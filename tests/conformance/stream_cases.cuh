/// @file
/// Streams, and the default streams.
#pragma once

#include "cases.cuh"

namespace cases {

CASE(a_launch_returns_before_its_kernel_ends) {
  const Shut shut(nullptr);
  EXPECT(stays_busy(nullptr));
  shut.open();
  CUDA_CHECK(cudaStreamSynchronize(nullptr));
  EXPECT_STATUS(cudaStreamQuery(nullptr), cudaSuccess);
}

CASE(a_stream_keeps_issue_order) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  append_late(stream, log, 1);
  append(stream, log, 2);
  append(stream, log, 3);
  EXPECT(final_value(log) == 123);
}

CASE(a_copy_follows_the_kernel_before_it) {
  int* log = new_device();
  int* seen = new_pinned();
  cudaStream_t stream = new_stream();
  append_late(stream, log, 7);
  CUDA_CHECK(cudaMemcpyAsync(seen, log, sizeof(int), cudaMemcpyDeviceToHost, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  EXPECT(*seen == 7);
}

CASE(two_blocking_streams_are_independent) {
  int* log = new_pinned();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  const Shut shut(first);
  append(second, log, 1);
  CUDA_CHECK(cudaStreamSynchronize(second));
  EXPECT(*log == 1);
  shut.open();
}

CASE(the_legacy_stream_waits_for_blocking_streams) {
  int* log = new_device();
  append_late(new_stream(), log, 1);
  append(nullptr, log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(blocking_streams_wait_for_the_legacy_stream) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  append_late(nullptr, log, 1);
  append(stream, log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(a_new_stream_waits_for_earlier_legacy_work) {
  int* log = new_device();
  append_late(nullptr, log, 1);
  append(new_stream(), log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(a_non_blocking_stream_ignores_the_legacy_stream) {
  int* log = new_pinned();
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  const Shut shut(nullptr);
  append(stream, log, 1);
  CUDA_CHECK(cudaStreamSynchronize(stream));
  EXPECT(*log == 1);
  shut.open();
}

CASE(the_legacy_stream_ignores_non_blocking_streams) {
  int* log = new_pinned();
  const Shut shut(new_stream(cudaStreamNonBlocking));
  append(nullptr, log, 1);
  CUDA_CHECK(cudaStreamSynchronize(nullptr));
  EXPECT(*log == 1);
  shut.open();
}

CASE(the_per_thread_stream_orders_with_the_legacy_stream) {
  int* log = new_device();
  append_late(cudaStreamPerThread, log, 1);
  append_late(cudaStreamLegacy, log, 2);
  append(cudaStreamPerThread, log, 3);
  EXPECT(final_value(log) == 123);
}

CASE(the_per_thread_stream_ignores_other_blocking_streams) {
  int* log = new_pinned();
  const Shut shut(new_stream());
  append(cudaStreamPerThread, log, 1);
  CUDA_CHECK(cudaStreamSynchronize(cudaStreamPerThread));
  EXPECT(*log == 1);
  shut.open();
}

CASE(syncing_the_legacy_stream_covers_blocking_streams) {
  int* log = new_pinned();
  append_late(new_stream(), log, 1);
  CUDA_CHECK(cudaStreamSynchronize(nullptr));
  EXPECT(*log == 1);
}

CASE(a_device_sync_covers_non_blocking_streams) {
  int* log = new_pinned();
  append_late(new_stream(cudaStreamNonBlocking), log, 1);
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT(*log == 1);
}

CASE(destroying_a_stream_lets_its_work_go_on) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  const Shut shut(stream);
  append(stream, log, 1);
  CUDA_CHECK(cudaStreamDestroy(stream));
  shut.open();
  EXPECT(final_value(log) == 1);
}

CASE(a_query_loop_ends_with_the_work_done) {
  int* log = new_pinned();
  cudaStream_t stream = new_stream();
  append_late(stream, log, 1);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  EXPECT(*log == 1);
}

CASE(priorities_are_clamped_and_flags_are_kept) {
  int least = 0;
  int greatest = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT(greatest <= least);
  for (const int wanted : {-1000, 1000}) {
    cudaStream_t stream = nullptr;
    int priority = 0;
    unsigned flags = 0;
    CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, wanted));
    CUDA_CHECK(cudaStreamGetPriority(stream, &priority));
    CUDA_CHECK(cudaStreamGetFlags(stream, &flags));
    EXPECT(priority == (wanted < 0 ? greatest : least) && flags == cudaStreamNonBlocking);
  }
}

CASE(a_host_function_runs_between_its_neighbours) {
  int* log = new_pinned();
  cudaStream_t stream = new_stream();
  const auto append_two = [](void* data) {
    rest(20ms);
    *static_cast<int*>(data) = (*static_cast<int*>(data) * 10) + 2;
  };
  append_late(stream, log, 1);
  CUDA_CHECK(cudaLaunchHostFunc(stream, append_two, log));
  append(stream, log, 3);
  CUDA_CHECK(cudaStreamSynchronize(stream));
  EXPECT(*log == 123);
}

CASE(a_callback_gets_its_stream_and_status) {
  struct Seen {
    cudaStream_t stream = nullptr;
    cudaError_t status = cudaErrorUnknown;
  } seen;
  cudaStream_t stream = new_stream();
  const auto note = [](cudaStream_t own, cudaError_t status, void* data) {
    *static_cast<Seen*>(data) = {own, status};
  };
  CUDA_CHECK(cudaStreamAddCallback(stream, note, &seen, 0));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  EXPECT(seen.stream == stream && seen.status == cudaSuccess);
}

}  // namespace cases
