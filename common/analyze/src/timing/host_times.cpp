/// @file
/// Splits each thread's time into work, which a replay keeps, and waiting, which it does not.
#include <algorithm>
#include <map>
#include <set>

#include "timing/work_list.hpp"

namespace streams::analyze {
namespace {

using model::ticks;

/// A thread that makes a call this soon after another's wait ends was probably waiting for it.
constexpr Time wake_time = std::chrono::microseconds(200);

class GapMeter {
 public:
  explicit GapMeter(WorkList& list) : list_(list), observed_(list.analysis->observed) {
    for (const trace::HostAction& action : list.analysis->trace.host_actions) {
      if (action.kind == trace::HostActionKind::Acquire)
        acquires_.emplace(action.thread, action.time);
    }
  }

  void measure(Step& step) {
    const trace::Call& call = *step.source;
    const Time entry = call.time.start;
    const auto [last, is_new] = returns_.try_emplace(call.thread, list_.steps[0].call.time.start);
    Time start = std::exchange(last->second, call.time.end);
    const auto prefer = [&](Time time, Point point) {
      if (time <= start || time > entry) return;
      start = time;
      step.woken_by = point;
    };
    const auto follow = [&](StepIndex other) {
      prefer(list_.steps[other].call.time.start, {other, Stage::Entered});
      prefer(list_.steps[other].call.time.end, {other, Stage::Returned});
    };
    // A new thread starts from the call before its first, and an idle one from the first launch.
    if (step.in_main_part && step.origin > 0) follow(first_launch_);
    if (!step.in_main_part) first_launch_ = step.origin;
    if (is_new && step.origin > 0) follow(step.origin - 1);
    // A framework hands its work from thread to thread, as PyTorch does for the backward pass.
    if (issuer_ != no_step && list_.steps[issuer_].call.thread != call.thread) follow(issuer_);
    if (list_.analysis->is_foreign &&
        (!step.tasks.empty() ||
         (issuer_ != no_step && list_.steps[issuer_].call.thread == call.thread))) {
      issuer_ = step.origin;
    }
    wakes_.erase(wakes_.begin(), wakes_.lower_bound(entry - wake_time));
    if (const auto next = wakes_.upper_bound(entry); next != wakes_.begin()) {
      const auto& [time, point] = *std::prev(next);
      const bool could_wait =
          !list_.analysis->trace.origin.thread_sync ||
          acquires_.lower_bound({call.thread, time}) != acquires_.upper_bound({call.thread, entry});
      if (entry - time < time - start && could_wait) prefer(time, point);
    }
    step.gap = std::max(Time{}, entry - start);
    step.gap_overlaps_work = nanos(busy_until_ - start) > least_saving * nanos(step.gap);

    if (observed_.calls[index(call.id)].waited_for != no_node) {
      wakes_[call.time.end] = {step.origin, Stage::Returned};
    }
    if (step.tasks.empty()) return;
    const Time end = observed_.nodes[step.tasks.back().node].end;
    busy_until_ = std::max(busy_until_, end);
    if (call.kind == CallKind::HostFunction)
      wakes_[end] = {step.origin, Stage::Finished, {}, Sureness::Seen};
  }

 private:
  WorkList& list_;
  const Observed& observed_;
  StepIndex first_launch_ = 0;
  StepIndex issuer_ = no_step;  ///< The latest call of the thread that was the last to issue work.
  Time busy_until_{};
  std::map<Time, Point> wakes_;  ///< When waits and host functions ended.
  std::map<trace::ThreadId, Time> returns_;
  std::set<std::pair<trace::ThreadId, Time>> acquires_;
};

/// Of a wait that began at `start`, for work that ended at `end`, and was over at `over`.
Lag lag_of(Time start, Time end, Time over, Time usual_wake) {
  const Time total = std::max(Time{}, over - std::max(start, end));
  if (end <= start) return {usual_wake, total};
  return {std::min(total, usual_wake), total - std::min(total, usual_wake)};
}

/// Finds out which of the waits that CUDA does not promise were made. Returns when the earlier
/// work that the call waited for had ended.
std::optional<Time> read_waits(const WorkList& list, Step& step) {
  const Analysis& analysis = *list.analysis;
  const trace::Call& call = *step.source;
  const NodeIndex first = analysis.graph.first_node(call.id);
  std::optional<Time> end;
  for (const Prerequisite& link : analysis.graph.return_after[index(call.id)]) {
    step.waits = step.waits && analysis.observed.held(link, call);
    if (link.from >= first) step.holds_host = true;
    if (link.from < first)
      end = std::max(end.value_or(Time{}), analysis.observed.nodes[link.from].end);
  }
  if (call.loads_module && !step.tasks.empty()) {
    step.waits = step.waits && !analysis.hardware.is_modelled;
    for (const Prerequisite& link : analysis.graph.start_after[first]) {
      if (!waited_on_device(analysis.graph, analysis.observed, first, link))
        step.call.loads_module = false;
    }
  }
  step.holds_host = step.holds_host && step.waits;
  if (const trace::Operation* operation = list.operation_of(step)) {
    const bool is_certain =
        analysis.hardware.is_modelled || operation->time.duration() > least_cost;
    step.holds_host = step.holds_host || holds_host(analysis.graph.nodes[first]) ||
                      (is_certain && operation->time.end <= call.time.end);
  }
  return step.waits ? end : std::nullopt;
}

void split_call(const WorkList& list, Step& step, std::optional<Time> found_queue_full) {
  const Analysis& analysis = *list.analysis;
  const profile::Profile& profile = list.profile;
  const auto [entry, exit] = step.source->time;
  const Time wake = ticks(profile.latency.wake_spinning);
  const std::optional<Time> earlier_end = read_waits(list, step);
  const Time usual =
      ticks(step.tasks.empty() ? profile.call.query : profile.call.copy + profile.call.cold);

  Time handover = std::clamp(found_queue_full.value_or(exit), entry, exit);
  bool held_back = false;
  Time own_end = found_queue_full ? exit - wake : Time{};
  if (const trace::Operation* operation = list.operation_of(step)) {
    const bool is_copy = operation->kind == OperationKind::Copy;
    const Time submit = ticks(is_copy ? profile.latency.submit_copy : profile.latency.submit);
    handover = std::clamp(operation->time.start - submit, entry, handover);
    // Where work was held back, its start does not tell when it was handed over.
    const WaitCause cause = analysis.observed.nodes[step.tasks[0].node].cause;
    held_back = step.holds_host &&
                (earlier_end ? is_contention(cause) || cause == WaitCause::SharedQueue
                             : cause != WaitCause::Host && cause != WaitCause::HostBlocked);
    if (step.holds_host) own_end = operation->time.end;
  }
  step.handed_over = handover;
  step.cost = earlier_end || held_back ? std::min(usual, handover - entry) : handover - entry;
  step.after_earlier = lag_of(entry + step.cost, earlier_end.value_or(Time{}), handover, wake);
  if (held_back) step.after_earlier = {wake};
  step.after_own = lag_of(handover, own_end, exit, wake);
  if (!analysis.hardware.is_modelled && !step.holds_host && !step.source->loads_module) {
    step.cost = std::min(step.cost, to_time(analysis.observed.calls[index(step.call.id)].cost));
  }
}

}  // namespace

void read_host_times(WorkList& list) {
  std::map<std::pair<trace::ThreadId, Time>, Time>
      full_queues;  // From the wait's end to its start.
  for (const trace::Overhead& each : list.analysis->trace.overheads) {
    if (each.kind == trace::OverheadKind::QueueFull &&
        each.time.end >= list.steps[0].call.time.start &&
        each.time.start <= list.steps.back().call.time.end) {
      full_queues[{each.thread, each.time.end}] = each.time.start;
    }
  }
  GapMeter gaps(list);
  for (Step& step : list.steps) {
    const auto full = full_queues.find({step.call.thread, step.call.time.end});
    split_call(list, step, full != full_queues.end() ? std::optional(full->second) : std::nullopt);
    gaps.measure(step);
  }
}

}  // namespace streams::analyze
