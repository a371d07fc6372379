/// @file
/// Reads a work list from a trace.
#include "timing/work_list.hpp"

#include <algorithm>
#include <map>

#include "timing/replay.hpp"

namespace streams::analyze {
namespace {

void add_needs(const WorkList& list, Span<NodeIndex> nodes, std::vector<StepIndex>& needs) {
  for (const NodeIndex node : nodes) {
    if (list.step_of(node) != no_step) needs.push_back(list.step_of(node));
  }
}

bool awaits_stream_or_event(CallKind kind) {
  return kind == CallKind::StreamSync || kind == CallKind::StreamQuery ||
         kind == CallKind::EventSync || kind == CallKind::EventQuery;
}

/// A sync goes on covering the work that it did, wherever that is moved to.
void add_coverage(const WorkList& list, Step& sync) {
  constexpr std::size_t most_markers = 32;
  const WorkGraph& graph = list.analysis->graph;
  const Span<Prerequisite> direct = graph.return_after[index(sync.call.id)];
  std::vector<Prerequisite> links(direct.begin(), direct.end());
  for (std::size_t i = 0; i < links.size() && i < direct.size() + most_markers; ++i) {
    const StepIndex step = list.step_of(links[i].from);
    if (step == no_step) continue;
    const std::vector<Task>& tasks = list.steps[step].tasks;
    if (tasks.size() > 1 || !tasks[0].job.is_marker()) {
      sync.needs.push_back(step);
      continue;
    }
    for (const Prerequisite& link : graph.start_after[links[i].from]) {
      if (link.reason != Reason::DefaultStream) links.push_back(link);
    }
  }
}

/// No trace shows the host reading pageable memory, so every download into it is one too.
bool is_result(const Analysis& analysis, const trace::Call& call) {
  return call.kind == CallKind::Copy && enqueues(call) &&
         direction(call.transfer) == trace::Direction::Download &&
         (is_pageable(call.transfer) || !analysis.knows_data ||
          (!analysis.trace.origin.host_accesses && call.transfer.bytes <= largest_result));
}

/// Where data is not known, the host may also refill the source of any upload, unless PyTorch looks
/// after that, and may touch what any kernel does if there is managed memory.
bool may_be_touched(const Analysis& analysis, const Step& step, bool has_managed) {
  if (analysis.knows_data || step.tasks.empty()) return false;
  return has_managed ||
         (!analysis.is_pytorch && step.call.transfer.from == trace::MemoryKind::Pinned);
}

/// The host reads a result as soon as it has waited for it.
void assume_results_are_read(WorkList& list) {
  const Analysis& analysis = *list.analysis;
  std::map<trace::ThreadId, std::multimap<Time, StepIndex>> unread;  // By their ends.
  std::map<trace::ThreadId, std::vector<StepIndex>> arrived;
  const bool has_managed = std::any_of(
      analysis.trace.allocations.begin(), analysis.trace.allocations.end(),
      [](const trace::Allocation& each) { return each.kind == trace::MemoryKind::Managed; });
  for (Step& step : list.steps) {
    const trace::Call& call = step.call;
    std::vector<StepIndex>& read = arrived[call.thread];
    step.host_needs.insert(step.host_needs.end(), read.begin(), read.end());
    read.clear();
    std::multimap<Time, StepIndex>& results = unread[call.thread];
    if (is_result(analysis, call) || may_be_touched(analysis, step, has_managed)) {
      results.emplace(analysis.observed.nodes[step.tasks.back().node].end, step.origin);
    }
    const Span<Prerequisite> waits = analysis.graph.return_after[index(call.id)];
    if (waits.empty() || waits.begin()->reason == Reason::PageableCopy) continue;
    for (auto result = results.begin(); result != results.upper_bound(call.time.end);) {
      const bool is_elsewhere = call.kind == CallKind::StreamSync &&
                                call.stream != list.steps[result->second].call.stream &&
                                list.stream_of(step).kind != trace::StreamKind::Legacy;
      if (!is_elsewhere) read.push_back(result->second);
      result = is_elsewhere ? std::next(result) : results.erase(result);
    }
  }
}

}  // namespace

Script::Script(const Analysis& source, Span<CallId> all) : analysis(source), calls(all) {
  const WorkGraph& graph = analysis.graph;
  std::vector<bool> used(analysis.trace.streams.size());
  bool any_kernel = false;
  for (const CallId id : calls) {
    for (NodeIndex at = graph.first_node(id); at != graph.end_node(id); ++at) {
      if (graph.nodes[at].operation == nullptr) continue;
      const bool is_kernel = graph.nodes[at].is(OperationKind::Kernel);
      // Without kernels, all the work is the main part.
      if (stream_count == 0 || (is_kernel && !any_kernel)) first_launch = id;
      if (is_kernel || !any_kernel) last_launch = id;
      any_kernel = any_kernel || is_kernel;
      last_work = id;
      if (!used[index(graph.nodes[at].stream())]) ++stream_count;
      used[index(graph.nodes[at].stream())] = true;
    }
  }
}

WorkList Script::read(Span<CallId> part, std::size_t laps) const {
  WorkList list{&analysis, analysis.hardware.profile};
  const trace::Trace& trace = analysis.trace;
  list.connections = std::clamp(trace[trace[trace[*part.begin()].thread].process].connections, 1U,
                                model::most_connections);
  list.stream_count = stream_count;
  list.laps = laps;
  list.steps.reserve(part.size());
  for (const CallId id : part) {
    const trace::Call* const call = &trace[id];
    if (call->inside) continue;
    Step& step =
        list.steps.emplace_back(Step{call, *call, static_cast<StepIndex>(list.steps.size())});
    step.in_main_part = in_main_part(*call);
    step.work_follows = call->id < last_work;
    list.step_of_call.resize(index(call->id) - index(list.steps[0].call.id), no_step);
    list.step_of_call.push_back(step.origin);
  }
  if (list.steps.empty()) return list;
  read_tasks(list);
  read_host_times(list);
  for (Step& step : list.steps) {
    for (const Task& task : step.tasks) {
      add_needs(list, analysis.hazards.depends_on[task.node], step.needs);
    }
    add_needs(list, analysis.hazards.host_needs[index(step.call.id)], step.host_needs);
    if (awaits_stream_or_event(step.call.kind)) add_coverage(list, step);
  }
  if (!analysis.knows_data) assume_waits_are_needed(list);
  assume_results_are_read(list);
  set_unordered_needs_aside(list);
  if (analysis.hardware.is_modelled) fit_lags(list);
  return list;
}

}  // namespace streams::analyze
