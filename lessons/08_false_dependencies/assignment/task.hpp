/// @file
/// The render farm: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace farm {

using grade::Word;

inline constexpr unsigned image_words = 32;

/// One shot of the film. It shares nothing with the others.
struct Shot {
  unsigned passes;      ///< At least 1.
  Word* device_image;   ///< `image_words` words; holds the sketch at first.
  Word* image;          ///< Pinned; `image_words` words. Your result.
  cudaStream_t stream;  ///< Idle and non-blocking.
};

/// One night's work.
struct Job {
  std::size_t shot_count;
  const Shot* shots;
};

/// Refines an image by one pass; all passes take the same time.
/// Launch one block of `image_words` threads.
__global__ void refine(Word* image, unsigned pass);

/// Runs every shot's passes in order, from 0 up. Every `image` is complete when it returns.
void solve(const Job& job);

}  // namespace farm
