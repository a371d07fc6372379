/// @file
/// The night camera: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace camera {

using grade::Word;

/// Launch every kernel as one block of this many threads.
inline constexpr unsigned pixel_count = 32;

/// How to develop one frame.
struct Frame {
  const Word* sensor;  ///< On the device; another buffer than the last frame's.
  Word gain;           ///< New in every frame.
  int passes;          ///< Of denoise(). It changes now and then, among a few values.
};

/// One film.
struct Job {
  std::size_t frames;
  Word* image;          ///< On the device, for the frame that is being developed.
  Word* levels;         ///< Pinned: one for each frame, which meter() writes directly.
  cudaStream_t stream;  ///< Idle and non-blocking.
};

/// Chooses a frame's settings. It reads the level of the frame before, which must be there.
Frame next_frame(std::size_t index);

/// A frame's first kernel.
__global__ void expose(const Word* sensor, Word gain, Word* image);
/// Follows it `passes` times.
__global__ void denoise(Word* image);
/// A frame's last kernel.
__global__ void meter(const Word* image, Word* level);

/// Develops and meters every frame. All is finished when it returns.
void solve(const Job& job);

}  // namespace camera
