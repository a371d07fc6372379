/// @file
/// A small discrete-event model: tasks that wait for each other and compete for resources.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "timing/hardware.hpp"

namespace streams::analyze {

/// The end of a task, or a while after it. Without a task, a time counted from 0.
struct Moment {
  static constexpr std::uint32_t no_task = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t task = no_task;
  Nanos lag = 0;

  [[nodiscard]] Moment operator+(Nanos more) const { return {task, lag + more}; }
};

/// Work on a resource. Among those that are ready, the most urgent goes first, then the earliest.
struct Demand {
  std::uint32_t resource = 0;
  double share = 1;
  Nanos work = 0;
  std::int32_t priority = 0;  ///< Lower is more urgent, and does not wait for the less urgent.
  std::uint32_t piece = 0;    ///< Of operations cut into chunks, the first chunks go first.
};

/// Tasks are added after all that they wait for, and then run once.
class Schedule {
 public:
  explicit Schedule(const std::vector<Resource>& resources) : resources_(resources) {}

  /// The later of two moments.
  [[nodiscard]] Moment later(Moment a, Moment b);

  /// Adds work that may start at `ready`, and returns its end.
  [[nodiscard]] Moment add(const Demand& demand, Moment ready);

  /// Runs everything and returns when the last work ends.
  [[nodiscard]] Nanos run();

 private:
  class Run;

  struct Task {
    Nanos time = 0;  ///< When it is ready; for one without a demand, also when it ends.
    std::uint32_t unmet = 0;
    std::uint32_t first_follower = Moment::no_task;
    std::uint32_t demand = Moment::no_task;
  };

  struct Follower {
    std::uint32_t task;
    std::uint32_t next;
    Nanos lag;
  };

  std::uint32_t add_task();
  void wait(std::uint32_t task, Moment moment);

  const std::vector<Resource>& resources_;
  std::vector<Task> tasks_;
  std::vector<Follower> followers_;
  std::vector<Demand> demands_;
};

}  // namespace streams::analyze
