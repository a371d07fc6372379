/// @file
/// Time on the host: the unit of every figure, a stopwatch, and CPU work of a set length.
#pragma once

#include <chrono>

namespace lab {

/// The unit of every time that a lesson reports.
using Milliseconds = std::chrono::duration<double, std::milli>;

/// Reads the host's clock. It knows nothing of the GPU and waits for nothing.
class Stopwatch {
 public:
  /// Starts it.
  Stopwatch() : start_(std::chrono::steady_clock::now()) {}

  /// The time since construction.
  [[nodiscard]] Milliseconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_;
};

/// Stands for "some work on the CPU": keeps the calling thread busy for `length`.
inline void host_work_for(Milliseconds length) {
  const Stopwatch stopwatch;
  while (stopwatch.elapsed() < length) {
  }
}

}  // namespace lab
