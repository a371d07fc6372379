/// @file
/// Runs a Schedule.
#include "timing/schedule.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

namespace streams::analyze {

Moment Schedule::later(Moment a, Moment b) {
  if (a.task == b.task) return {a.task, std::max(a.lag, b.lag)};
  if (a.task == Moment::no_task && a.lag <= 0) return b;
  if (b.task == Moment::no_task && b.lag <= 0) return a;
  const std::uint32_t task = add_task();
  wait(task, a);
  wait(task, b);
  return {task};
}

Moment Schedule::add(const Demand& demand, Moment ready) {
  const std::uint32_t task = add_task();
  tasks_[task].demand = static_cast<std::uint32_t>(demands_.size());
  demands_.push_back(demand);
  wait(task, ready);
  return {task};
}

std::uint32_t Schedule::add_task() {
  tasks_.emplace_back();
  return static_cast<std::uint32_t>(tasks_.size() - 1);
}

void Schedule::wait(std::uint32_t task, Moment moment) {
  if (moment.task == Moment::no_task) {
    tasks_[task].time = std::max(tasks_[task].time, moment.lag);
    return;
  }
  ++tasks_[task].unmet;
  const auto follower = static_cast<std::uint32_t>(followers_.size());
  followers_.push_back(
      {task, std::exchange(tasks_[moment.task].first_follower, follower), moment.lag});
}

/// All that runs on a resource advances at one rate, which falls when it is overfull and while the
/// link's other direction is busy. So a task ends when the resource's progress reaches a mark.
class Schedule::Run {
 public:
  explicit Run(Schedule& schedule) : schedule_(schedule) {}

  Nanos to_end() {
    for (std::uint32_t task = 0; task < schedule_.tasks_.size(); ++task) {
      if (schedule_.tasks_[task].unmet == 0) released_.push_back(task);
    }
    for (;;) {
      pass_on_releases();
      for (; !arrivals_.empty() && arrivals_.top().first <= now_; arrivals_.pop()) {
        const auto [ready, task] = arrivals_.top();
        const Demand& demand = demand_of(task);
        states_[demand.resource].waiting.emplace(demand.priority, demand.piece, ready, task);
      }
      for (auto& [resource, state] : states_) admit(state);
      if (!advance()) return last_end_;
    }
  }

 private:
  template <typename T>
  using Earliest = std::priority_queue<T, std::vector<T>, std::greater<>>;
  using Timed = std::pair<Nanos, std::uint32_t>;

  struct State {
    Earliest<std::tuple<std::int32_t, std::uint32_t, Nanos, std::uint32_t>> waiting;
    Earliest<Timed> running;  ///< By the progress at which each ends.
    double load = 0;
    std::int32_t priority = 0;  ///< Of the task admitted last.
    Nanos progress = 0;
    double rate = 1;
  };

  [[nodiscard]] const Demand& demand_of(std::uint32_t task) const {
    return schedule_.demands_[schedule_.tasks_[task].demand];
  }

  void finish(std::uint32_t task, Nanos time) {
    for (std::uint32_t at = schedule_.tasks_[task].first_follower; at != Moment::no_task;) {
      const Follower& follower = schedule_.followers_[at];
      Task& next = schedule_.tasks_[follower.task];
      next.time = std::max(next.time, time + follower.lag);
      if (--next.unmet == 0) released_.push_back(follower.task);
      at = follower.next;
    }
  }

  void pass_on_releases() {
    while (!released_.empty()) {
      const std::uint32_t task = released_.back();
      released_.pop_back();
      const Task& released = schedule_.tasks_[task];
      if (released.demand == Moment::no_task) {
        finish(task, released.time);
      } else {
        arrivals_.emplace(released.time, task);
      }
    }
  }

  void admit(State& state) {
    for (; !state.waiting.empty(); state.waiting.pop()) {
      const std::uint32_t task = std::get<3>(state.waiting.top());
      const Demand& demand = demand_of(task);
      if (state.load >= full_load && demand.priority >= state.priority) return;
      state.load += demand.share;
      state.priority = demand.priority;
      state.running.emplace(state.progress + demand.work, task);
    }
  }

  [[nodiscard]] double rate_of(std::uint32_t resource, const State& state) const {
    const Resource& facts = schedule_.resources_[resource];
    const auto opposite = facts.opposite ? states_.find(*facts.opposite) : states_.end();
    const bool duplex = opposite != states_.end() && !opposite->second.running.empty();
    return (duplex ? facts.duplex : 1.0) / std::max(1.0, state.load);
  }

  /// Moves to the next arrival or end. Returns false if there is none.
  bool advance() {
    constexpr Nanos never = std::numeric_limits<Nanos>::infinity();
    Nanos step = arrivals_.empty() ? never : arrivals_.top().first - now_;
    State* ending = nullptr;
    for (auto& [resource, state] : states_) {
      if (state.running.empty()) continue;
      state.rate = rate_of(resource, state);
      const Nanos left = std::max(0.0, state.running.top().first - state.progress) / state.rate;
      if (left <= step) std::tie(step, ending) = std::pair(left, &state);
    }
    if (step == never) return false;
    for (auto& [resource, state] : states_) {
      if (!state.running.empty()) state.progress += step * state.rate;
    }
    now_ = ending == nullptr ? arrivals_.top().first : now_ + step;
    if (ending == nullptr) return true;
    const std::uint32_t task = ending->running.top().second;
    ending->running.pop();
    ending->load = ending->running.empty() ? 0 : ending->load - demand_of(task).share;
    last_end_ = now_;
    finish(task, now_);
    return true;
  }

  Schedule& schedule_;
  std::map<std::uint32_t, State> states_;  ///< By resource.
  std::vector<std::uint32_t> released_;
  Earliest<Timed> arrivals_;
  Nanos now_ = 0;
  Nanos last_end_ = 0;
};

Nanos Schedule::run() { return Run(*this).to_end(); }

}  // namespace streams::analyze
