/// @file
/// Predicts how long the same work would take without some causes of delay.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "timing/causes.hpp"
#include "timing/script.hpp"

namespace streams::analyze {

/// Plays the window's calls again on a model of the host threads, the engines and the link. Only
/// differences between replays are reported, so that the model's own error cancels.
class Replay {
 public:
  explicit Replay(const Analysis& analysis);

  /// Until the last operation ends, added up over the processes.
  [[nodiscard]] Nanos duration(Causes removed);

  /// One for each process in the window.
  [[nodiscard]] const std::deque<Script>& scripts() const { return scripts_; }

 private:
  /// Consecutive steps, which stand for `weight` times as many.
  struct Stretch {
    const Script* script;
    std::size_t first;
    std::size_t end;
    double weight;
  };

  void choose_stretches(const Script& script);

  std::deque<Script> scripts_;
  std::vector<Stretch> stretches_;
  std::map<Causes, Nanos> durations_;
};

}  // namespace streams::analyze
