/// @file
/// Judges an attempt at a challenge: the same work, with no mistake, in less time.
#pragma once

#include <string>

#include "analyze/explain.hpp"
#include "playground/run.hpp"

namespace streams::playground {

/// Whether a challenge is met.
struct Verdict {
  bool met = false;
  std::string text;  ///< One sentence for the reader.
};

/// `challenge` is the program that the reader started from; its `goal` is in microseconds.
[[nodiscard]] Verdict judge(const Program& challenge, const Program& attempt, const Run& run,
                            const analyze::Report& report);

}  // namespace streams::playground
