/// @file
/// Events and waits.
#pragma once

#include "cases.cuh"

namespace cases {

CASE(a_wait_orders_two_streams) {
  int* log = new_device();
  cudaStream_t first = new_stream(cudaStreamNonBlocking);
  cudaStream_t second = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event(cudaEventDisableTiming);
  append_late(first, log, 1);
  CUDA_CHECK(cudaEventRecord(event, first));
  CUDA_CHECK(cudaStreamWaitEvent(second, event, 0));
  append(second, log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(a_wait_holds_the_stream_but_not_the_host) {
  int* log = new_device();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaEvent_t event = new_event();
  const Shut shut(first);
  CUDA_CHECK(cudaEventRecord(event, first));
  CUDA_CHECK(cudaStreamWaitEvent(second, event, 0));
  append(second, log, 1);
  EXPECT(stays_busy(second));
  EXPECT_STATUS(cudaEventQuery(event), cudaErrorNotReady);
  shut.open();
}

CASE(an_event_covers_only_earlier_work) {
  int* log = new_pinned();
  cudaStream_t stream = new_stream();
  cudaEvent_t event = new_event();
  append_late(stream, log, 1);
  CUDA_CHECK(cudaEventRecord(event, stream));
  const Shut shut(stream);
  CUDA_CHECK(cudaEventSynchronize(event));
  EXPECT(*log == 1);
  shut.open();
}

CASE(a_wait_before_the_record_orders_nothing) {
  int* log = new_pinned();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaEvent_t event = new_event();
  const Shut shut(first);
  CUDA_CHECK(cudaStreamWaitEvent(second, event, 0));
  CUDA_CHECK(cudaEventRecord(event, first));
  append(second, log, 1);
  CUDA_CHECK(cudaStreamSynchronize(second));
  EXPECT(*log == 1);
  shut.open();
}

CASE(a_wait_keeps_the_record_that_it_was_given) {
  int* log = new_device();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaEvent_t event = new_event();
  append_late(first, log, 1);
  CUDA_CHECK(cudaEventRecord(event, first));
  CUDA_CHECK(cudaStreamWaitEvent(second, event, 0));
  CUDA_CHECK(cudaEventRecord(event, new_stream()));
  append(second, log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(a_new_record_replaces_the_old_one) {
  cudaStream_t busy = new_stream();
  cudaStream_t idle = new_stream();
  cudaEvent_t event = new_event();
  const Shut shut(busy);
  CUDA_CHECK(cudaEventRecord(event, busy));
  CUDA_CHECK(cudaEventRecord(event, idle));
  CUDA_CHECK(cudaEventSynchronize(event));
  shut.open();
}

CASE(an_event_that_was_never_recorded_is_complete) {
  cudaEvent_t event = new_event();
  EXPECT_STATUS(cudaEventQuery(event), cudaSuccess);
  EXPECT_STATUS(cudaEventSynchronize(event), cudaSuccess);
}

CASE(a_record_in_the_legacy_stream_orders_blocking_streams) {
  int* log = new_device();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  append_late(first, log, 1);
  CUDA_CHECK(cudaEventRecord(new_event(), nullptr));
  append(second, log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(a_wait_outlives_its_event) {
  int* log = new_device();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaEvent_t event = new_event();
  append_late(first, log, 1);
  CUDA_CHECK(cudaEventRecord(event, first));
  CUDA_CHECK(cudaStreamWaitEvent(second, event, 0));
  CUDA_CHECK(cudaEventDestroy(event));
  append(second, log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(elapsed_time_covers_the_work_between) {
  int* log = new_device();
  cudaEvent_t start = new_event();
  cudaEvent_t end = new_event(cudaEventBlockingSync);
  float milliseconds = 0;
  CUDA_CHECK(cudaEventRecord(start));
  append(nullptr, log, 1, 10ms);
  CUDA_CHECK(cudaEventRecord(end));
  CUDA_CHECK(cudaEventSynchronize(end));
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(milliseconds > 9.9F && milliseconds < 1000);
}

CASE(elapsed_time_does_not_wait) {
  cudaEvent_t start = new_event();
  cudaEvent_t end = new_event();
  float milliseconds = 0;
  CUDA_CHECK(cudaEventRecord(start));
  const Shut shut(nullptr);
  CUDA_CHECK(cudaEventRecord(end));
  EXPECT_STATUS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorNotReady);
  shut.open();
}

CASE(elapsed_time_needs_two_recorded_timing_events) {
  cudaEvent_t timed = new_event();
  cudaEvent_t untimed = new_event(cudaEventDisableTiming);
  float milliseconds = 0;
  CUDA_CHECK(cudaEventRecord(timed));
  CUDA_CHECK(cudaEventRecord(untimed));
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT_STATUS(cudaEventElapsedTime(&milliseconds, timed, untimed),
                cudaErrorInvalidResourceHandle);
  EXPECT_STATUS(cudaEventElapsedTime(&milliseconds, timed, new_event()),
                cudaErrorInvalidResourceHandle);
}

CASE(an_interprocess_event_cannot_keep_time) {
  cudaEvent_t event = nullptr;
  EXPECT_STATUS(cudaEventCreateWithFlags(&event, cudaEventInterprocess), cudaErrorInvalidValue);
}

}  // namespace cases
