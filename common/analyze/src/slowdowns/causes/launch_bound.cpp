/// @file
/// `launch-bound`: take the host out from between the launches.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "slowdowns/edits.hpp"
#include "slowdowns/pytorch_words.hpp"
#include "support/text.hpp"

namespace streams::analyze {
namespace launch_bound_parts {
namespace {

/// What a thread does from one call that issues an operation to the next, that one included.
struct Pause {
  Time length{};
  bool loads_code = false;
};

/// The call's own time, unless it is slow for a reason with a finding of its own, or moves pages.
Time own_time(const WorkList& list, const Step& step,
              const std::set<trace::Optional<trace::AllocationId>>& scratch) {
  const trace::Call& call = step.call;
  if (call.kind == CallKind::Allocate || call.kind == CallKind::Free) {
    const bool is_scratch = scratch.count(call.allocation) > 0;
    return is_scratch ? step.cost + step.after_earlier.then : Time{};
  }
  if (call.kind == CallKind::GraphLaunch) {  // The rest is its upload, or the recorder's doing.
    return std::min(step.cost, model::ticks(list.profile.call.graph_launch));
  }
  const bool is_slow =
      call.loads_module || is_pageable(call.transfer) || call.kind == CallKind::Prefetch;
  return is_slow ? Time{} : step.cost;
}

/// The longest pause that is not a rare one.
Time longest_repeated(const WorkList& list, const std::vector<Pause>& pauses) {
  const std::size_t least_repeats = list.laps > 1 ? std::min<std::size_t>(3, list.laps - 1) : 3;
  std::vector<Time> lengths;
  for (const Pause& pause : pauses) {
    if (!pause.loads_code) lengths.push_back(pause.length);
  }
  if (lengths.size() < least_repeats) return {};
  std::nth_element(lengths.begin(), lengths.begin() + (least_repeats - 1), lengths.end(),
                   std::greater<>());
  return lengths[least_repeats - 1];
}

/// A long pause that happens only once or twice, with the device drained, separates two phases of
/// the program and is no cost of launching, however many calls it holds. Nor is starting a thread.
std::vector<Suspect> find_all(const WorkList& list) {
  std::set<trace::Optional<trace::AllocationId>>
      scratch;  // Freed between launches, with nothing to wait for.
  for (const Step& step : list.steps) {
    if (step.call.kind == CallKind::Free && (step.call.allocation || list.laps > 1) &&
        step.in_main_part && awaited_by(*list.analysis, step.call) == no_node) {
      scratch.insert(step.call.allocation);
    }
  }
  std::vector<Suspect> all;
  std::vector<Pause> pauses;
  std::vector<std::size_t> pause_of;
  std::map<trace::ThreadId, std::optional<std::size_t>> open;
  for (const Step& step : list.steps) {
    const auto [thread, starts] = open.try_emplace(step.call.thread);
    if (!step.in_main_part || starts) continue;
    Pause& pause = thread->second ? pauses[*thread->second] : pauses.emplace_back();
    thread->second = pause_of.emplace_back(thread->second.value_or(pauses.size() - 1));
    pause.length += all.emplace_back(step, step.gap + own_time(list, step, scratch)).delay;
    pause.loads_code = pause.loads_code || loads_code(*step.source);
    const auto is_operation = [](const Task& task) { return !task.job.is_marker(); };
    if (std::any_of(step.tasks.begin(), step.tasks.end(), is_operation)) thread->second.reset();
  }
  const Time most = longest_repeated(list, pauses);
  std::vector<Suspect> suspects;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Pause& pause = pauses[pause_of[i]];
    const Step& step = list.steps[all[i].step];
    Time& delay = all[i].delay;
    if (pause.length > most) delay = to_time(nanos(delay) * nanos(most) / nanos(pause.length));
    if (step.gap_overlaps_work) delay = std::max(delay, step.gap);
    if (delay > Time{} && !pause.loads_code) suspects.push_back(all[i]);
  }
  return suspects;
}

/// Whether the time went into something that a graph would not take away.
bool is_host_work(const WorkList& list, const Suspect& suspect) {
  const Step& step = list.steps[suspect.step];
  if (list.analysis->is_pytorch) {
    // A graph also replaces the Python between two launches, with its hiccups.
    const Time most_python = std::max<Time>(std::chrono::milliseconds(1),
                                            to_time(least_saving * nanos(list.analysis->period)));
    return suspect.delay > most_python || step.call.kind == CallKind::Allocate ||
           step.call.kind == CallKind::Free;
  }
  const Time usual = list.analysis->observed.usual_call;
  return std::min(step.gap, suspect.delay) > 10 * usual ||
         (step.tasks.empty() && suspect.delay > usual);
}

template <bool of_host_work>
std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects = find_all(list);
  const auto is_other_kind = [&](const Suspect& each) {
    return is_host_work(list, each) != of_host_work;
  };
  suspects.erase(std::remove_if(suspects.begin(), suspects.end(), is_other_kind), suspects.end());
  return suspects;
}

template <bool of_host_work>
void edit(WorkList& list, const Chosen& chosen) {
  std::map<trace::ThreadId, Step*> graphs;  // Where the graph that each thread is in is launched.
  for (Step& step : list.steps) {
    if (awaited_by(*list.analysis, *step.source) != no_node) graphs.erase(step.call.thread);
    if (chosen(step) == nullptr) continue;
    Time left = chosen(step)->delay;
    const auto cut = [&](Time& time) {
      const Time part = std::min(left, time);
      time -= part;
      left -= part;
    };
    cut(step.gap);
    const bool is_graph = step.source->kind == CallKind::GraphLaunch;
    if (!of_host_work || step.tasks.empty()) cut(step.cost);
    if (step.source->kind == CallKind::Free) cut(step.after_earlier.then);
    if (of_host_work || is_graph) continue;
    for (Task& task : step.tasks) task.job.in_graph = true;
    graphs.try_emplace(step.call.thread, &step).first->second->cost +=
        recording_cost(list, step.tasks.size());
  }
}

bool idles(const Analysis& analysis) {
  return nanos(analysis.device_busy) < (1 - least_saving) * nanos(analysis.summary.span);
}

bool is_data_loader(std::string_view range) {
  return support::starts_with(range, "enumerate(DataLoader)");
}

/// The innermost range of the call's thread that fills most of the pause before it. A DataLoader
/// may make the call itself, to pin its batch.
std::string_view range_before(const Example& it) {
  const trace::Call& call = *it.suspect.call;
  std::string_view name;
  for (const trace::Range& range : it.analysis.trace.ranges) {
    const Time within = std::min(range.time.end, call.time.start) -
                        std::max(range.time.start, call.time.start - it.suspect.delay);
    if (range.thread == call.thread &&
        (range.time.end <= call.time.start || is_data_loader(range.name)) &&
        2 * within > it.suspect.delay)
      name = range.name;
  }
  return name;
}

Advice advise_on_host_work(const Example& it) {
  const trace::Call& call = *it.suspect.call;
  if (it.suspect.node == no_node && 2 * call.time.duration() > it.suspect.delay &&
      (call.kind == CallKind::Other || call.kind == CallKind::Allocate ||
       call.kind == CallKind::Free)) {
    std::string message =
        fmt::format("Work is issued late, because the host spends {} in {} between launches.",
                    duration_text(call.time.duration()), it.call());
    if (call.name.view().find("GraphExecUpdate") != std::string_view::npos) {
      return {
          std::move(message),
          "Keep what changes in memory that the kernels read, so that the graph needs no update.",
          "19_graphs"};
    }
    return {std::move(message),
            it.analysis.is_pytorch && call.kind != CallKind::Other
                ? keep_pytorchs_cache
                : "Keep such calls out of the launch loop: create buffers, streams and events "
                  "beforehand, and reuse them.",
            "07_concurrent_kernels"};
  }
  const std::string_view range = it.analysis.is_foreign ? range_before(it) : "";
  if (is_data_loader(range)) {
    return {fmt::format(
                "The GPU waits for data: the DataLoader holds the host for most of {} before {}.",
                it.delay(), it.call()),
            range.find("MultiProcessing") == std::string_view::npos
                ? "Load in other processes, with DataLoader(..., num_workers=N)."
                : "Raise the DataLoader's num_workers, or make each sample cheaper to load.",
            "15_host_device_overlap"};
  }
  return {fmt::format(
              "{} while the host works: the host takes {} to get to {}{}.",
              idles(it.analysis) ? "The GPU waits" : "Work that could overlap is not yet issued",
              it.delay(), it.call(),
              range.empty() ? "" : ", mostly in " + shortened(std::string(range))),
          "Do that work ahead of time, while the GPU is busy, or on several threads.",
          "09_openmp_launch"};
}

Advice advise_on_launches(const Example& it) {
  return {
      fmt::format("{}: the host needs {} for each {}, and the work is short.{}",
                  idles(it.analysis) ? "The GPU idles between launches"
                                     : "Launches come too slowly to fill the GPU",
                  it.delay(), it.call(),
                  it.analysis.trace.origin.simulated ? "" : " Recording adds to that time."),
      it.suspect.call->kind == CallKind::GraphLaunch
          ? "Put more of the work into each graph."
          : it.either(
                "Capture the launches in a CUDA graph. Giving each launch more work can save more "
                "still.",
                "Capture the step with torch.cuda.graph, or use "
                "torch.compile(mode=\"reduce-overhead\"). A larger batch gives each launch more "
                "work."),
      "19_graphs"};
}

}  // namespace
}  // namespace launch_bound_parts

const Cause host_work{FindingId::LaunchBound, launch_bound_parts::find<true>,
                      launch_bound_parts::edit<true>, launch_bound_parts::advise_on_host_work};
const Cause launch_bound{FindingId::LaunchBound, launch_bound_parts::find<false>,
                         launch_bound_parts::edit<false>, launch_bound_parts::advise_on_launches};

}  // namespace streams::analyze
