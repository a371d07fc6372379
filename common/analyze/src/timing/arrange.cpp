/// @file
/// Orders a work list, so that no edit can add a race.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "timing/replay.hpp"

namespace streams::analyze {
namespace {

class Arranger {
 public:
  /// Only waits that are at least as sure as `trusted` meet a need.
  Arranger(const WorkList& list, Sureness trusted)
      : orders(list.steps.size()),
        trusted_(trusted),
        last_waits_(list.steps.size(), no_step),
        list_(list),
        trace_(list.analysis->trace),
        rules_(list.profile.link.staging.bytes),
        visits_(2 * list.steps.size()) {}

  /// Applies the rules to the next step.
  void add(StepIndex i) {
    const Step& step = list_.steps[i];
    Order& order = orders[i];
    order.previous = std::exchange(last_.try_emplace(step.call.thread, no_step).first->second, i);
    if (order.previous != no_step) learn_from(order.previous, i);
    trace::Call call = step.call;
    call.id = static_cast<CallId>(i);
    if (call.stream) rules_.add(list_.stream_of(step));
    if (call.allocation) rules_.add(trace_[*call.allocation]);
    if (call.graph && graphs_.insert(*call.graph).second) rules_.add(trace_[*call.graph]);
    const trace::Effect effect = rules_.apply(call);
    if (step.holds_host) order.own = Point{i, Stage::Finished, {}, Sureness::Seen};
    for (const trace::Edge& edge : effect.start_after) order.start_after.push_back(point_of(edge));
    for (const trace::Edge& edge : effect.return_after) {
      if (edge.from == call.id && step.holds_host) order.own = point_of(edge);
      if (edge.from != call.id && step.waits) order.return_after.push_back(point_of(edge));
    }
    for (const trace::NodeEdge& each : effect.nodes_after) {
      order.tasks_after.emplace_back(task_of(step, each.node), point_of(each.edge));
    }
  }

  /// Calls `unmet` with each of step `i`'s needs that is open, the latest first. The `stage` says
  /// who needs them: the host in the gap, the returning call, or its work. `unmet` says whether it
  /// met it.
  template <typename Unmet>
  void check(StepIndex i, const std::vector<StepIndex>& needs, Stage stage, Unmet unmet) {
    sorted_ = needs;
    std::sort(sorted_.rbegin(), sorted_.rend());
    for (const StepIndex need : sorted_) {
      if (need >= i || list_.steps[need].tasks.empty() || follows({i, stage}, need)) continue;
      if (unmet(need)) known({i, stage}, need) = need + 1;
    }
  }

  std::vector<Order> orders;

 private:
  [[nodiscard]] std::uint32_t task_of(const Step& launch, std::uint32_t graph_node) const {
    return list_.analysis->graph.node_of(launch.source->id, graph_node) - launch.tasks[0].node;
  }

  [[nodiscard]] Point point_of(const trace::Edge& edge) const {
    Point point{static_cast<StepIndex>(edge.from)};
    point.programmatic = edge.programmatic;
    if (edge.node) point.task = task_of(list_.steps[point.step], *edge.node);
    if (edge.strength == Strength::Seen) point.sureness = Sureness::Seen;
    if (edge.reason == Reason::ModuleLoad) point.sureness = Sureness::ByChance;
    return point;
  }

  /// One past the last step of `of`'s stream that a thread, or a stream, is known to follow.
  StepIndex& known(Point point, StepIndex of) {
    const trace::Call& call = list_.steps[point.step].call;
    const std::uint64_t who =
        point.stage == Stage::Finished ? 2 * index(*call.stream) : (2 * index(call.thread)) + 1;
    return known_[(who << 32U) | index(*list_.steps[of].call.stream)];
  }

  void learn_from(StepIndex returned, StepIndex next) {
    const Step& step = list_.steps[returned];
    const Order& order = orders[returned];
    const bool has_waits = step.woken_by || order.own || !step.awaits.empty() ||
                           !order.added_syncs.empty() || !order.return_after.empty();
    last_waits_[next] = has_waits ? returned : last_waits_[returned];
    for (const Point& point : order.return_after) {
      if (point.task || point.sureness < trusted_) continue;
      StepIndex& end = known({returned, Stage::Returned}, point.step);
      end = std::max(end, point.step + 1);
    }
  }

  void push_predecessors(Point point) {
    const Step& step = list_.steps[point.step];
    const Order& order = orders[point.step];
    const auto push = [&](const std::vector<Point>& points) {
      for (const Point& each : points) stack_.push_back(each);
    };
    if (last_waits_[point.step] != no_step)
      stack_.push_back({last_waits_[point.step], Stage::Returned});
    if (step.woken_by) stack_.push_back(*step.woken_by);
    push(step.awaits);
    push(order.added_syncs);
    if (point.stage == Stage::Entered) return;
    if (point.stage == Stage::Returned) {
      push(order.return_after);
      if (order.own) stack_.push_back(*order.own);
      return;
    }
    for (const StepIndex added : order.added_waits) stack_.push_back({added});
    for (const auto& [task, before] : order.tasks_after) stack_.push_back(before);
    push(order.start_after);
  }

  /// Searches backwards, no further than the need itself.
  bool follows(Point point, StepIndex need) {
    const auto stream = list_.steps[need].call.stream;
    if (point.stage == Stage::Finished && list_.steps[point.step].call.stream == stream)
      return true;
    if (known({point.step, Stage::Entered}, need) > need || known(point, need) > need) return true;
    ++search_;
    stack_.clear();
    push_predecessors(point);
    while (!stack_.empty()) {
      const Point at = stack_.back();
      stack_.pop_back();
      const bool is_work = at.stage == Stage::Finished;
      if (at.step < need || (at.step == need && at.task) || at.sureness < trusted_) continue;
      if (is_work && list_.steps[at.step].call.stream == stream) {
        known(point, need) = at.task ? at.step : at.step + 1;
        return true;
      }
      if (std::exchange(visits_[(2 * at.step) + (is_work ? 1 : 0)], search_) != search_) {
        push_predecessors(at);
      }
    }
    return false;
  }

  Sureness trusted_;
  std::vector<StepIndex> last_waits_;  ///< The thread's last step before each that may have waited.
  const WorkList& list_;
  const trace::Trace& trace_;
  trace::Ordering rules_;
  std::set<trace::GraphId> graphs_;
  std::unordered_map<trace::ThreadId, StepIndex> last_;
  std::unordered_map<std::uint64_t, StepIndex> known_;
  std::vector<std::uint32_t> visits_;  ///< The last search that reached each call and its work.
  std::uint32_t search_ = 0;
  std::vector<Point> stack_;
  std::vector<StepIndex> sorted_;
};

Stage who_needs(const Step& step) { return step.tasks.empty() ? Stage::Returned : Stage::Finished; }

}  // namespace

std::vector<Order> arrange(const WorkList& list) {
  Arranger arranger(list, Sureness::Promised);
  // A sync that is put back is no quicker than the one that was taken out.
  Lag lag{model::ticks(list.profile.latency.wake_spinning)};
  for (StepIndex i = 0; i < list.steps.size(); ++i) {
    const Step& step = list.steps[i];
    arranger.add(i);
    Order& order = arranger.orders[i];
    order.after_added_syncs = lag;
    arranger.check(i, step.host_needs, Stage::Entered, [&](StepIndex need) {
      order.added_syncs.push_back({need});
      return true;
    });
    arranger.check(i, step.needs, who_needs(step), [&](StepIndex need) {
      order.added_waits.push_back(need);
      if (step.tasks.empty()) order.return_after.push_back({need});
      return true;
    });
    if (step.dropped_sync) lag = *step.dropped_sync;
  }
  return std::move(arranger.orders);
}

void set_unordered_needs_aside(WorkList& list) {
  Arranger arranger(list, Sureness::Seen);
  for (Step& step : list.steps) {
    arranger.add(step.origin);
    for (std::vector<StepIndex>* needs : {&step.host_needs, &step.needs}) {
      const bool by_host = needs == &step.host_needs;
      arranger.check(
          step.origin, *needs, by_host ? Stage::Entered : who_needs(step), [&](StepIndex need) {
            const Step& other = list.steps[need];
            const Time end = list.analysis->observed.nodes[other.tasks.back().node].end;
            if (end <= step.call.time.start && (by_host || other.call.thread != step.call.thread)) {
              step.awaits.push_back({need});
              return true;
            }
            needs->erase(std::remove(needs->begin(), needs->end(), need), needs->end());
            const trace::Operation* operation = list.operation_of(step);
            if (!by_host && (operation == nullptr || end > operation->time.start))
              step.may_race = true;
            return false;
          });
    }
  }
}

}  // namespace streams::analyze
