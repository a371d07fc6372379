/// @file
/// The frame profiler: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace profiler {

using grade::Word;

inline constexpr unsigned frame_words = 32;

/// One frame to render and to time.
struct Job {
  std::size_t passes;
  float* milliseconds;  ///< One for each pass. Your result: how long its kernel ran.
  Word* device_frame;
  cudaStream_t stream;  ///< Still busy with the frame before.
};

/// Works out a pass's settings on the CPU, which takes about as long as a pass.
Word prepare(std::size_t pass);

/// Draws one pass onto the frame. Launch one block of `frame_words` threads.
__global__ void draw(Word settings, Word* frame);

/// Draws all passes in order in `job.stream`, and times each. All is finished when it returns.
void solve(const Job& job);

}  // namespace profiler
