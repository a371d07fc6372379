/// @file
/// Tells launching from setting up, and page faults from moving the data.
#include "timing/host_time.hpp"

#include <algorithm>
#include <functional>

#include "support/text.hpp"

namespace streams::analyze {
namespace {

/// What a thread does from one call that issues an operation to the next, that one included.
struct Pause {
  Nanos length = 0;
  bool loads_code = false;
};

/// A library that loads its kernels is setting itself up, and does so once.
bool loads_code(const trace::Call& call) {
  return call.loads_module || (call.kind == CallKind::Other &&
                               (support::starts_with(call.name.view(), "cuModuleLoad") ||
                                support::starts_with(call.name.view(), "cuLibraryLoad")));
}

bool issues_operation(const WorkGraph& graph, const trace::Call& call) {
  const auto first = graph.nodes.begin() + graph.first_node(call.id);
  const auto end = graph.nodes.begin() + graph.end_node(call.id);
  return std::any_of(first, end, [](const Node& node) { return node.operation != nullptr; });
}

/// These calls are slow for reasons that have findings of their own, or because they move pages.
bool is_slow_by_nature(const trace::Call& call) {
  return call.loads_module || is_pageable(call.transfer) || call.kind == CallKind::Free ||
         call.kind == CallKind::Allocate || call.kind == CallKind::Prefetch ||
         call.outcome == trace::Outcome::NotReady;
}

/// The longest pause that is not a rare one.
Nanos longest_repeated(const std::vector<Pause>& pauses) {
  constexpr std::size_t least_repeats = 3;
  std::vector<Nanos> lengths;
  for (const Pause& pause : pauses) {
    if (!pause.loads_code) lengths.push_back(pause.length);
  }
  if (lengths.size() < least_repeats) return 0;
  std::nth_element(lengths.begin(), lengths.begin() + (least_repeats - 1), lengths.end(),
                   std::greater<>());
  return lengths[least_repeats - 1];
}

/// In bytes a nanosecond: the link's, up to what a prefetch is assumed to reach.
double prefetch_speed(const trace::Trace& trace, trace::DeviceId device) {
  constexpr double assumed = 32;
  const auto link = static_cast<double>(trace[device].link.upload) / 1e9;
  return link > 0 ? std::min(link, assumed) : assumed;
}

/// A GPU records when pages move, but a kernel also stalls while each fault is being reported.
class KernelStalls {
 public:
  explicit KernelStalls(const WorkGraph& graph) : graph_(graph) {}

  /// Must be given a launch's faults in order of time.
  Time before(const trace::PageFaults& faults) {
    constexpr Time longest_report = std::chrono::microseconds(500);
    if (!enqueues(graph_.trace[*faults.call])) return {};
    const trace::Operation* kernel = graph_.nodes[graph_.first_node(*faults.call)].operation;
    if (kernel == nullptr || graph_.trace.origin.simulated) return {};
    Time& until = stalled_until_.try_emplace(*faults.call, kernel->time.start).first->second;
    const Time gap = faults.time.start - std::exchange(until, faults.time.end);
    return std::clamp(gap, Time{}, std::min(longest_report, faults.time.duration()));
  }

 private:
  const WorkGraph& graph_;
  std::unordered_map<CallId, Time> stalled_until_;
};

}  // namespace

/// A long pause that happens only once or twice, with the device drained, separates two phases of
/// the program and is no cost of launching, however many calls it holds. Nor is starting a thread.
void find_launch_time(Script& script) {
  const Analysis& analysis = script.analysis;
  std::vector<Pause> pauses;
  std::vector<std::uint32_t> pause_of_step(script.steps.size());
  std::unordered_map<trace::ThreadId, std::uint32_t> open;
  for (std::size_t i = 0; i < script.steps.size(); ++i) {
    Step& step = script.steps[i];
    if (!step.in_main_part || step.starts_thread) continue;
    const trace::Call& call = *step.call;
    step.launch_time = step.gap;
    if (!is_slow_by_nature(call)) {
      step.launch_time += nanos(analysis.observed.calls[index(call.id)].cost);
    }
    const auto [current, is_new] =
        open.try_emplace(call.thread, static_cast<std::uint32_t>(pauses.size()));
    Pause& pause = is_new ? pauses.emplace_back() : pauses[current->second];
    pause_of_step[i] = current->second;
    pause.length += step.launch_time;
    pause.loads_code = pause.loads_code || loads_code(call);
    if (issues_operation(analysis.graph, call)) open.erase(current);
  }
  const Nanos most = longest_repeated(pauses);
  for (std::size_t i = 0; i < script.steps.size(); ++i) {
    Step& step = script.steps[i];
    if (step.launch_time == 0) continue;
    const Pause& pause = pauses[pause_of_step[i]];
    const Nanos share = step.launch_time * std::min(1.0, most / pause.length);
    step.launch_time = step.gap_overlaps_work ? std::max(share, step.gap) : share;
    if (pause.loads_code) step.launch_time = 0;
  }
}

void find_fault_stalls(Script& script) {
  const Analysis& analysis = script.analysis;
  const trace::ProcessId process = analysis.trace[script.steps.front().call->thread].process;
  KernelStalls kernel_stalls(analysis.graph);
  for (const trace::PageFaults& faults : analysis.trace.page_faults) {
    if (faults.process != process) continue;
    const Nanos moving =
        static_cast<double>(faults.bytes) / prefetch_speed(analysis.trace, faults.device);
    const Nanos stall = std::max(0.0, nanos(faults.time.duration()) - moving);
    if (faults.to_device) {
      if (faults.call) {
        script.fault_stalls[*faults.call] += stall + nanos(kernel_stalls.before(faults));
      }
      continue;
    }
    const auto next = std::partition_point(
        script.steps.begin(), script.steps.end(),
        [&](const Step& step) { return step.call->time.start <= faults.time.start; });
    if (next == script.steps.begin() ||
        (analysis.window && faults.time.start >= analysis.window->time.end)) {
      continue;
    }
    if (next != script.steps.end() && next->in_main_part) {
      next->fault_stall += stall;
    } else {
      script.late_fault_stall += stall;
    }
  }
}

}  // namespace streams::analyze
