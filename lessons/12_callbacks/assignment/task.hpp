/// @file
/// Live subtitles: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace subtitles {

using grade::Word;

inline constexpr unsigned text_words = 32;

/// One line of speech. It has buffers of its own, and lives until the broadcast is over.
struct Line {
  unsigned number;
  Word* device_text;  ///< `text_words` words.
  Word* text;         ///< Pinned; `text_words` words.
};

/// One broadcast. The Job itself is gone once solve() has returned.
struct Job {
  std::size_t line_count;
  Line* lines;
  Word* device_context;  ///< What was said so far: every transcribe() reads and changes it.
  cudaStream_t stream;   ///< The caller's; non-blocking.
};

/// Transcribes one line. Launch one block of `text_words` threads, line after line.
__global__ void transcribe(unsigned number, Word* context, Word* text);

/// Sends `line.text` to the viewers, which takes nearly as long as transcribing it. Call it once
/// for each line, in order, one call at a time, from any thread. It makes no CUDA call.
void publish(const Line& line);

/// Issues the broadcast and returns without waiting for it. When `job.stream` has drained, every
/// line must have been published.
void solve(const Job& job);

}  // namespace subtitles
