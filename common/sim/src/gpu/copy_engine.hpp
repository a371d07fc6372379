/// @file
/// An engine that does one transfer at a time.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include "host/scheduler.hpp"

namespace streams::sim {

/// Of the jobs that are ready, serves the one that was issued first.
class CopyEngine {
 public:
  /// Starts `job` once the engine is free. The job calls release() when it ends.
  void acquire(trace::CallId call, std::function<void()> job) {
    if (std::exchange(busy_, true)) {
      waiting_.emplace(call, std::move(job));
    } else {
      job();
    }
  }

  /// Starts the next job after `pause`, once work that was waiting for the last one has asked.
  void release(Time pause = {}) {
    scheduler().at(scheduler().now() + pause, [this] {
      busy_ = !waiting_.empty();
      if (busy_) waiting_.extract(waiting_.begin()).mapped()();
    });
  }

 private:
  bool busy_ = false;
  std::multimap<trace::CallId, std::function<void()>> waiting_;
};

}  // namespace streams::sim
