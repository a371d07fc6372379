/// @file
/// An engine that does one transfer at a time.
#pragma once

#include <deque>
#include <functional>
#include <utility>

namespace streams::sim {

/// Serves jobs in the order in which they became ready.
class CopyEngine {
 public:
  /// Starts `job` once the engine is free. The job calls release() when it ends.
  void acquire(std::function<void()> job) {
    if (std::exchange(busy_, true)) {
      waiting_.push_back(std::move(job));
    } else {
      job();
    }
  }

  /// Starts the next job, if there is one.
  void release() {
    busy_ = !waiting_.empty();
    if (!busy_) return;
    const std::function<void()> job = std::move(waiting_.front());
    waiting_.pop_front();
    job();
  }

 private:
  bool busy_ = false;
  std::deque<std::function<void()>> waiting_;
};

}  // namespace streams::sim
