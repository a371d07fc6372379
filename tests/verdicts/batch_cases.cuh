/// @file
/// Mistakes with batches of copies and with launches that have attributes.
#pragma once

#include "conformance/newer_calls.cuh"
#include "parts.cuh"

namespace cases {

/// Gets error api-error: copy 1 overlaps copy 0
CASE(a_copy_in_a_batch_needs_another) {
  int* data = new_device(4);
  copy_batch({data + 1, data + 2}, {data, fixed ? data : data + 1}, cudaMemcpySrcAccessOrderStream,
             own_stream());
  cudaDeviceSynchronize();
}

/// Gets error host-race: The host | upload
CASE(a_batchs_source_is_refilled_too_soon) {
  int* source = new_pinned(2);
  int* data = new_device(2);
  const auto order = fixed ? cudaMemcpySrcAccessOrderDuringApiCall : cudaMemcpySrcAccessOrderStream;
  copy_batch({data, data + 1}, {source, source + 1}, order, own_stream());
  source[0] = 1;  // <-
  use(final_value(data));
}

/// Gets error host-race: cudaMemcpySrcAccessOrderStream
CASE(a_batch_reads_at_the_call_what_a_kernel_still_writes) {
  int* source = new_pinned();
  int* data = new_device();
  cudaStream_t stream = own_stream();
  set<<<1, 1, 0, stream>>>(source, 1, 1ms);  // <-
  const auto order = fixed ? cudaMemcpySrcAccessOrderStream : cudaMemcpySrcAccessOrderDuringApiCall;
  copy_batch({data}, {source}, order, stream);
  use(final_value(data));
}

/// Gets error race: set | Record an event
CASE(an_urgent_launch_does_not_wait) {
  int* data = new_device();
  cudaStream_t stream = own_stream();
  set<<<1, 1, 0, stream>>>(data, 1, 1ms);
  cudaLaunchAttribute urgent{cudaLaunchAttributePriority, {}, most_urgent()};
  const cudaLaunchConfig_t config{1, 1, 0, fixed ? stream : own_stream(), &urgent, 1};
  cudaLaunchKernelEx(&config, set, data, 2, 0ns);  // <-
  use(final_value(data));
}

}  // namespace cases
