/// @file
/// A stream's waits for a value, and its writes of one.
#pragma once

#include "driver_calls.cuh"

namespace cases {

/// Whether a wait for `wanted` ends within a quarter of a second when its flag holds `value`. If
/// not, it is let go afterwards.
inline bool ends_wait(unsigned value, unsigned wanted, unsigned flags) {
  auto* const flag = reinterpret_cast<volatile unsigned*>(new_pinned());
  cudaStream_t stream = new_stream();
  *flag = value;
  DRIVER_CHECK(
      DRIVER(cuStreamWaitValue32)(stream, reinterpret_cast<CUdeviceptr>(flag), wanted, flags));
  bool has_ended = false;
  for (int look = 0; look < 12 && !has_ended; ++look) has_ended = !stays_busy(stream);
  *flag = wanted;
  CUDA_CHECK(cudaStreamSynchronize(stream));
  return has_ended;
}

CASE(a_wait_for_a_value_compares_as_its_flags_say) {
  EXPECT(ends_wait(6, 5, CU_STREAM_WAIT_VALUE_GEQ) && !ends_wait(4, 5, CU_STREAM_WAIT_VALUE_GEQ));
  EXPECT(ends_wait(1, 0xffffffffU, CU_STREAM_WAIT_VALUE_GEQ));  // A counter may wrap around.
  EXPECT(ends_wait(5, 5, CU_STREAM_WAIT_VALUE_EQ) && !ends_wait(6, 5, CU_STREAM_WAIT_VALUE_EQ));
  EXPECT(ends_wait(6, 5, CU_STREAM_WAIT_VALUE_AND) && !ends_wait(2, 5, CU_STREAM_WAIT_VALUE_AND));
}

CASE(a_written_value_orders_two_streams) {
  int* log = new_device(2);
  cudaStream_t producer = new_stream(cudaStreamNonBlocking);
  cudaStream_t consumer = new_stream(cudaStreamNonBlocking);
  append_late(producer, log, 1);
  DRIVER_CHECK(DRIVER(cuStreamWriteValue32)(producer, address_of(log + 1), 7, 0));
  DRIVER_CHECK(DRIVER(cuStreamWaitValue32)(consumer, address_of(log + 1), 7, 0));
  append(consumer, log, 2);
  EXPECT(final_value(log) == 12 && final_value(log + 1) == 7);
}

CASE(a_wait_for_64_bits_looks_at_all_of_them) {
  constexpr cuuint64_t high = cuuint64_t{1} << 32U;
  int* log = new_device();
  int* flag = new_pinned(2);
  cudaStream_t producer = new_stream(cudaStreamNonBlocking);
  cudaStream_t consumer = new_stream(cudaStreamNonBlocking);
  append_late(producer, log, 1);
  DRIVER_CHECK(DRIVER(cuStreamWriteValue64)(producer, address_of(flag), high, 0));
  DRIVER_CHECK(DRIVER(cuStreamWaitValue64)(consumer, address_of(flag), high, 0));
  append(consumer, log, 2);
  EXPECT(final_value(log) == 12 && flag[0] == 0 && flag[1] == 1);
}

CASE(a_value_must_be_aligned) {
  const CUdeviceptr flag = address_of(new_device(4));
  cudaStream_t stream = new_stream();
  EXPECT(DRIVER(cuStreamWriteValue32)(stream, flag + 2, 1, 0) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(DRIVER(cuStreamWaitValue64)(stream, flag + 4, 0, 0) == CUDA_ERROR_INVALID_VALUE);
}

}  // namespace cases
