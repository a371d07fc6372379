/// @file
/// Helpers for cases that expect a simulated time. They run with round.profile.
#pragma once

#include <cmath>

#include "conformance/cases.cuh"
#include "lab/host_time.hpp"

/// Ends the case unless the statements take this many milliseconds, to within 2%.
#define EXPECT_TAKES(milliseconds, ...) \
  ::cases::expect_time(milliseconds, ::cases::host_time([&] { __VA_ARGS__; }), __FILE__, __LINE__)

/// The same, from an idle device until it is idle again.
#define EXPECT_SPAN(milliseconds, ...) \
  CUDA_CHECK(cudaDeviceSynchronize()); \
  EXPECT_TAKES(milliseconds, __VA_ARGS__; CUDA_CHECK(cudaDeviceSynchronize()))

namespace cases {

/// As many ints as the link carries in a millisecond.
constexpr std::size_t ints = 250'000;
/// Their size.
constexpr std::size_t megabyte = ints * sizeof(int);

/// Milliseconds on the host's clock.
template <typename Body>
double host_time(Body body) {
  const lab::Stopwatch stopwatch;
  body();
  return stopwatch.elapsed().count();
}

/// See EXPECT_TAKES. An expected 0 means under 20 microseconds.
inline void expect_time(double expected, double actual, const char* file, int line) {
  const std::string what = std::to_string(expected) + " ms, not " + std::to_string(actual);
  expect(std::abs(actual - expected) <= (expected == 0 ? 0.02 : 0.02 * expected), what.c_str(),
         file, line);
}

/// Holds its blocks' places for a while.
[[maybe_unused]] static __global__ void hold(lab::WorkTime length) { lab::spin_for(length); }

/// Launches hold.
inline void busy(cudaStream_t stream, std::chrono::nanoseconds length = 1ms, unsigned blocks = 1) {
  hold<<<blocks, 1, 0, stream>>>(length);
}

/// New blocking streams.
inline std::vector<cudaStream_t> new_streams(std::size_t count) {
  std::vector<cudaStream_t> streams(count);
  for (cudaStream_t& stream : streams) stream = new_stream();
  return streams;
}

/// Issues an async copy of whole megabytes.
inline void send(void* to, const void* from, cudaStream_t stream, std::size_t megabytes = 1) {
  CUDA_CHECK(cudaMemcpyAsync(to, from, megabytes * megabyte, cudaMemcpyDefault, stream));
}

}  // namespace cases
