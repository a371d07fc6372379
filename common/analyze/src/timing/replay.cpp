/// @file
/// The host's half of a replay, and the choice of what to play.
#include "timing/replay.hpp"

#include <algorithm>
#include <cmath>

#include "timing/device_replay.hpp"

namespace streams::analyze {
namespace {

/// A process with more calls than the product of these is costed on a sample.
constexpr std::size_t stretch_steps = 4096;
constexpr std::size_t most_stretches = 12;

/// Where the host's accesses are unknown, a download this small is a result that it reads at once.
constexpr std::uint64_t largest_result = std::uint64_t{4} << 10U;

bool drains_device(const trace::Call& call) {
  return call.kind == CallKind::DeviceSync || call.kind == CallKind::Free || call.loads_module;
}

class HostReplay {
 public:
  HostReplay(const Script& script, std::size_t first, Causes removed)
      : script_(script),
        analysis_(script.analysis),
        first_(first),
        removed_(removed),
        schedule_(analysis_.hardware.resources),
        device_(script, removed, schedule_,
                analysis_.graph.first_node(script.steps[first].call->id),
                script.steps[first].call->time.start) {}

  Nanos play(std::size_t end) {
    for (std::size_t i = first_; i < end; ++i) add(script_.steps[i]);
    return schedule_.run();
  }

 private:
  struct Thread {
    Moment free;     ///< Its last call has returned.
    Moment skipped;  ///< The end of all that its removed waits were for.
    std::vector<NodeIndex> results;
  };

  void add(const Step& step) {
    const trace::Call& call = *step.call;
    const NodeIndex first = analysis_.graph.first_node(call.id);
    const NodeIndex end = analysis_.graph.end_node(call.id);
    const bool has_work = first != end;
    const bool pinned = has_work && device_.is_pinned(first);
    Thread& thread = threads_[call.thread];
    const auto [cost, tail] = cost_and_tail(step, pinned);

    Moment now = entry(step, thread);
    if (call.loads_module) now = after_waits(call, now, thread);
    now = now + cost;
    for (NodeIndex node = first; node != end; ++node) device_.add(node, now);
    if (!call.loads_module) now = after_waits(call, now, thread);
    if (has_work && !pinned && holds_host(analysis_.graph.nodes[first])) {
      now = schedule_.later(now, device_.end(end - 1));
    }
    if (has_work && !analysis_.trace.origin.host_accesses && call.kind == CallKind::Copy &&
        direction(call.transfer) == trace::Direction::Download &&
        call.transfer.bytes <= largest_result) {
      thread.results.push_back(end - 1);
    }
    thread.free = read_results(call, now + tail, thread);
    returns_.push_back(thread.free);
  }

  /// When the thread gets to the call: it needs its data, and then does its own work.
  Moment entry(const Step& step, const Thread& thread) {
    Moment now = thread.free;
    for (const NodeIndex node : analysis_.hazards.host_needs[index(step.call->id)]) {
      if (analysis_.observed.nodes[node].end > step.call->time.start) continue;
      now = schedule_.later(now, device_.end(node));
    }
    if (step.woken_by_step && *step.woken_by_step >= first_) {
      now = schedule_.later(now, returns_[*step.woken_by_step - first_]);
    }
    if (step.woken_by_node != no_node) now = schedule_.later(now, device_.end(step.woken_by_node));
    if (!step.in_main_part || removed_.has_instant_host()) return now;
    Nanos gap = step.gap;
    if (removed_.has(FindingId::LaunchBound)) gap -= step.launch_time;
    if (removed_.has(FindingId::PageFaults)) gap -= step.fault_stall;
    return now + std::max(0.0, gap);
  }

  [[nodiscard]] std::pair<Nanos, Nanos> cost_and_tail(const Step& step, bool pinned) const {
    const trace::Call& call = *step.call;
    const CallTiming& timing = analysis_.observed.calls[index(call.id)];
    const bool hoisted = removed_.has(FindingId::ImplicitSync) && call.allocation &&
                         !enqueues(call) && script_.freed_early.count(*call.allocation) > 0;
    const bool waits = !analysis_.graph.return_after[index(call.id)].empty();
    const bool is_overhead = !enqueues(call) && (call.kind == CallKind::Free || !waits);
    if (hoisted || removed_.has_instant_host() || call.outcome == trace::Outcome::NotReady ||
        (is_overhead && !step.in_main_part)) {
      return {0, 0};
    }
    if (pinned) return {nanos(std::min(timing.cost, analysis_.observed.usual.call)), 0};
    Nanos cost = nanos(timing.cost);
    if (removed_.has(FindingId::LaunchBound)) {
      cost -= std::clamp(step.launch_time - step.gap, 0.0, cost);
    }
    const bool sync_removed = waits && !enqueues(call) && removed_.has(FindingId::HostSync) &&
                              call.kind != CallKind::Free;
    return sync_removed ? std::pair(0.0, 0.0) : std::pair(cost, nanos(timing.tail));
  }

  [[nodiscard]] bool is_removed(const Prerequisite& link, const trace::Call& call) const {
    const NodeIndex own = analysis_.graph.first_node(call.id);
    switch (link.reason) {
      case Reason::HostSync:  // Reading a stopwatch is a reason to wait.
        return removed_.has(FindingId::HostSync) && call.kind != CallKind::ElapsedTime;
      case Reason::BlockingCopy:
        return removed_.has(FindingId::HostSync) || device_.is_chunked(own);
      case Reason::PageableCopy:
        return device_.is_pinned(own);
      case Reason::ImplicitSync:
        return removed_.has(FindingId::ImplicitSync);
      default:
        return removed_.has(FindingId::LazyLoad) && loads_out_of_turn(analysis_, call);
    }
  }

  Moment after_waits(const trace::Call& call, Moment now, Thread& thread) {
    for (const Prerequisite& link : analysis_.graph.return_after[index(call.id)]) {
      if (!analysis_.observed.held(link, call)) continue;
      Moment& waiter = is_removed(link, call) ? thread.skipped : now;
      waiter = schedule_.later(waiter, device_.settled(link.from));
    }
    // The graph leaves out what a thread has waited for before, which here it may not have.
    Prerequisite drain{no_node,
                       call.kind == CallKind::Free ? Reason::ImplicitSync : Reason::HostSync};
    if (call.loads_module) drain.reason = Reason::ModuleLoad;
    const bool pooled = call.allocation && analysis_.trace[*call.allocation].pooled;
    if (!drains_device(call) || pooled || is_removed(drain, call)) return now;
    return schedule_.later(now, thread.skipped);
  }

  Moment read_results(const trace::Call& call, Moment now, Thread& thread) {
    if (analysis_.graph.return_after[index(call.id)].empty()) return now;
    const auto arrived = std::partition(
        thread.results.begin(), thread.results.end(),
        [&](NodeIndex node) { return analysis_.observed.nodes[node].end > call.time.end; });
    std::for_each(arrived, thread.results.end(),
                  [&](NodeIndex node) { now = schedule_.later(now, device_.end(node)); });
    thread.results.erase(arrived, thread.results.end());
    return now;
  }

  const Script& script_;
  const Analysis& analysis_;
  std::size_t first_;
  Causes removed_;
  Schedule schedule_;
  DeviceReplay device_;
  std::unordered_map<trace::ThreadId, Thread> threads_;
  std::vector<Moment> returns_;  ///< By step, from `first_` on.
};

}  // namespace

Replay::Replay(const Analysis& analysis) {
  const trace::Call* const* const end = analysis.calls.data() + analysis.calls.size();
  for (const trace::Call* const* first = analysis.calls.data(); first != end;) {
    const trace::ProcessId process = analysis.trace[(*first)->thread].process;
    const auto* const last = std::partition_point(first, end, [&](const trace::Call* call) {
      return analysis.trace[call->thread].process == process;
    });
    choose_stretches(scripts_.emplace_back(analysis, Span<const trace::Call*>{first, last}));
    first = last;
  }
}

/// Samples at even steps of time, so that one long delay is as likely to be met as many short ones.
void Replay::choose_stretches(const Script& script) {
  const std::size_t count = script.steps.size();
  if (count <= stretch_steps * most_stretches) {
    if (count > 0) stretches_.push_back({&script, 0, count, 1});
    return;
  }
  const Analysis& analysis = script.analysis;
  std::vector<Nanos> ends;  // Of each stretch's work, in the main part's own time.
  Time reached = script.steps.front().call->time.start;
  Nanos total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const trace::Call& call = *script.steps[i].call;
    Time end = call.time.end;
    if (enqueues(call))
      end = std::max(end, analysis.observed.nodes[analysis.graph.end_node(call.id) - 1].end);
    const Nanos passed = nanos(std::max(end, reached) - reached);
    reached = std::max(end, reached);
    total += 1 + (script.steps[i].in_main_part ? passed : 0);
    if ((i + 1) % stretch_steps == 0 || i + 1 == count) ends.push_back(total);
  }
  const Nanos spacing = total / most_stretches;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Nanos start = i == 0 ? 0 : ends[i - 1];
    const double hits = std::floor((ends[i] / spacing) + 0.5) - std::floor((start / spacing) + 0.5);
    if (hits == 0) continue;
    stretches_.push_back({&script, i * stretch_steps, std::min(count, (i + 1) * stretch_steps),
                          hits * spacing / (ends[i] - start)});
  }
}

Nanos Replay::duration(Causes removed) {
  const auto [known, is_new] = durations_.try_emplace(removed, 0);
  if (!is_new) return known->second;
  for (const Stretch& stretch : stretches_) {
    known->second +=
        stretch.weight * HostReplay(*stretch.script, stretch.first, removed).play(stretch.end);
  }
  for (const Script& script : scripts_) {
    if (!removed.has(FindingId::PageFaults)) known->second += script.late_fault_stall;
  }
  return known->second;
}

}  // namespace streams::analyze
