/// @file
/// Holds a warning's predicted saving against what its fix gained.
#pragma once

#include <cmath>
#include <cstdio>

#include "analyze/finding.hpp"
#include "support/error.hpp"

namespace streams::tests {

/// Of the last NVTX range with this name.
inline trace::Time length_of(const trace::Trace& trace, const std::string& range) {
  const std::optional<trace::Window> window = find_window(trace, range);
  if (!window) throw support::Error("the trace has no range called '" + range + "'");
  return window->time.duration();
}

/// Prints both, and returns whether they are within 20%.
inline bool predicts(const analyze::Finding& finding, trace::Time saved) {
  constexpr double largest_error = 0.2;
  const double predicted = std::chrono::duration<double, std::milli>(finding.cost).count();
  const double gained = std::chrono::duration<double, std::milli>(saved).count();
  const double error = (predicted - gained) / gained;
  std::printf("saving: predicted %.3f ms, gained %.3f ms, off by %+.1f%%\n", predicted, gained,
              100 * error);
  return std::abs(error) <= largest_error;
}

}  // namespace streams::tests
