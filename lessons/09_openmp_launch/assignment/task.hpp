/// @file
/// Name that tune: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace tunes {

using grade::Word;

inline constexpr std::size_t clip_words = 2048;
inline constexpr unsigned print_words = 32;
inline constexpr int max_fetches = 4;  ///< How many threads may be inside fetch() at once.

/// One playlist. Every array holds its clips one after another.
struct Job {
  std::size_t clips;
  Word* audio;                  ///< Pinned; `clip_words` for each clip. Empty until you fetch.
  Word* prints;                 ///< Pinned; `print_words` for each clip. Your result.
  Word* device_audio;           ///< As large as `audio`.
  Word* device_prints;          ///< As large as `prints`.
  const cudaStream_t* streams;  ///< `max_fetches` idle, non-blocking streams.
};

/// Gets a clip from the archive into `clip_words` words of host memory, and blocks until it is
/// there. Early clips take the longest. Safe to call from several threads.
void fetch(std::size_t clip, Word* audio);

/// Computes one clip's fingerprint. Launch one block of `print_words` threads.
__global__ void fingerprint(const Word* audio, Word* print);

/// Fingerprints every clip. `job.prints` is complete when it returns.
void solve(const Job& job);

}  // namespace tunes
