/// @file
/// An engine that does one transfer at a time.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include "model/agenda.hpp"

namespace streams::model {

/// Of the transfers that are ready, serves the one that was issued first.
class CopyEngine {
 public:
  /// Calls `start` once the engine is free. The transfer calls release() when it ends.
  void acquire(Agenda& agenda, std::uint64_t order, std::function<void()> start) {
    waiting_.emplace(order, std::move(start));
    if (!std::exchange(busy_, true)) release(agenda, {});
  }

  /// Starts the next after `pause`, once all that is ready at that instant has asked.
  void release(Agenda& agenda, Time pause) {
    agenda.at<&CopyEngine::serve_next>(agenda.now() + pause, *this, agenda);
  }

 private:
  void serve_next(Agenda& /*agenda*/) {
    busy_ = !waiting_.empty();
    if (busy_) waiting_.extract(waiting_.begin()).mapped()();
  }

  bool busy_ = false;
  std::multimap<std::uint64_t, std::function<void()>> waiting_;
};

}  // namespace streams::model
