/// @file
/// The upsampler: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace upsampler {

/// One moment of sound: four channels of 16 bits.
using Sample = grade::Word;

inline constexpr std::size_t stream_count = 4;
inline constexpr unsigned upsample_threads = 256;

/// One recording. Sample `i` of `input` becomes samples `2 * i` and `2 * i + 1` of `output`.
struct Job {
  std::size_t samples;
  const Sample* input;          ///< Pinned; `samples` samples.
  Sample* output;               ///< Pinned; `2 * samples` samples. Your result.
  std::size_t capacity;         ///< A quarter of `samples`, and at least 1024.
  Sample* device_input;         ///< Room for `capacity` samples.
  Sample* device_output;        ///< Room for `2 * capacity` samples.
  const cudaStream_t* streams;  ///< `stream_count` idle, non-blocking streams.
};

/// Reads `count` samples and writes twice as many.
/// Launch `blocks_for(count)` blocks of `upsample_threads`.
__global__ void upsample(const Sample* input, Sample* output, std::size_t count);

/// The grid that has a thread for each of `count` input samples.
constexpr unsigned blocks_for(std::size_t count) {
  return static_cast<unsigned>((count + upsample_threads - 1) / upsample_threads);
}

/// Upsamples the recording. `job.output` is complete when it returns.
void solve(const Job& job);

}  // namespace upsampler
