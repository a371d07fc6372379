/// @file
/// Batches of copies.
#pragma once

#include "newer_calls.cuh"

namespace cases {

CASE(a_batch_runs_in_stream_order) {
  int* log = new_device(3);
  int* on_host = new_pinned(2);
  cudaStream_t stream = new_stream();
  const Shut shut(stream);
  append(stream, log, 1);
  CUDA_CHECK(copy_batch({on_host, log + 1, log + 2}, {log, log, on_host + 1},
                        cudaMemcpySrcAccessOrderStream, stream));
  append(stream, log + 1, 2);
  on_host[1] = 3;
  shut.open();
  EXPECT(final_value(log + 1) == 12 && final_value(log + 2) == 3 && on_host[0] == 1);
}

CASE(a_batch_reads_a_pageable_source_in_stream_order_if_asked_to) {
  static int source = 1;
  int* data = new_device(2);
  cudaStream_t stream = new_stream();
  append_late(stream, data + 1, 1);
  CUDA_CHECK(cudaLaunchHostFunc(stream, [](void*) { source = 2; }, nullptr));
  CUDA_CHECK(copy_batch({data}, {&source}, cudaMemcpySrcAccessOrderStream, stream));
  EXPECT(final_value(data) == 2);
}

CASE(a_batch_is_done_with_its_source_at_the_return_if_asked_to) {
  int* source = new_pinned();
  int* data = new_device(2);
  cudaStream_t stream = new_stream();
  *source = 1;
  append_late(stream, data + 1, 1);
  CUDA_CHECK(copy_batch({data}, {source}, cudaMemcpySrcAccessOrderDuringApiCall, stream));
  *source = 2;
  EXPECT(final_value(data) == 1);
}

CASE(a_batch_needs_attributes_and_a_stream) {
  int* data = new_device(2);
  constexpr auto in_order = cudaMemcpySrcAccessOrderStream;
  EXPECT_STATUS(copy_batch({data}, {data + 1}, cudaMemcpySrcAccessOrderInvalid, new_stream()),
                cudaErrorInvalidValue);
  EXPECT_STATUS(copy_batch({data}, {data + 1}, in_order, new_stream(), 1), cudaErrorInvalidValue);
  EXPECT_STATUS(copy_batch({data}, {data + 1}, in_order, nullptr), cudaErrorInvalidValue);
}

}  // namespace cases
