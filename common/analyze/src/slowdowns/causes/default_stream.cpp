/// @file
/// `default-stream`: take work out of the legacy default stream.
#include <fmt/format.h>

#include <map>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace default_stream_parts {
namespace {

std::vector<Suspect> find(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  const WorkGraph& graph = analysis.graph;
  std::map<StepIndex, Suspect> in_legacy;
  bool orders_needlessly = false;
  for (const Step& step : list.steps) {
    if (step.tasks.empty()) continue;
    const NodeIndex node = step.tasks[0].node;
    const bool is_legacy = list.stream_of(step).kind == trace::StreamKind::Legacy;
    if (is_legacy &&
        (step.in_main_part || step.tasks.size() > 1 || list.operation_of(step) != nullptr)) {
      Suspect& suspect = in_legacy.emplace(step.origin, step).first->second;
      if (is_movable(list, step) && blame_stream_order(list, suspect)) orders_needlessly = true;
    }
    for (const Prerequisite& link : graph.start_after[node]) {
      if (link.reason != Reason::DefaultStream || list.step_of(link.from) == no_step) continue;
      const auto suspect = in_legacy.find(is_legacy ? step.origin : list.step_of(link.from));
      if (suspect == in_legacy.end() || shares_data(analysis, node, link.from)) continue;
      suspect->second.blame(
          is_legacy ? operation_at(graph, link.from) : node,
          analysis.observed.nodes[link.from].end - analysis.observed.nodes[node].issued);
      orders_needlessly = true;
    }
  }
  std::vector<Suspect> suspects;
  for (const auto& [step, suspect] : in_legacy) {
    if (orders_needlessly) suspects.push_back(suspect);
  }
  return suspects;
}

/// The work goes to a stream of its own, and what is independent from there to several.
void edit(WorkList& list, const Chosen& chosen) {
  std::map<trace::StreamId, trace::StreamId> substitutes;
  for (Step& step : list.steps) {
    if (chosen(step) == nullptr || step.tasks.empty()) continue;
    const auto [substitute, is_new] = substitutes.try_emplace(*step.call.stream);
    if (is_new) substitute->second = add_stream_like(list, step);
    step.call.stream = substitute->second;
  }
  spread(list, list.profile.device.connections,
         [&](const Step& step) { return chosen(step) != nullptr && is_movable(list, step); });
}

Advice advise(const Example& it) {
  const WorkGraph& graph = it.analysis.graph;
  if (it.suspect.other == no_node ||
      graph.nodes[it.suspect.other].stream() == graph.nodes[it.suspect.node].stream()) {
    return {fmt::format("{} cannot overlap {}: the legacy default stream runs one thing at a time, "
                        "whichever thread issues it.",
                        it.work(), it.other()),
            "Give independent work streams of its own. For a stream per host thread, compile with "
            "--default-stream per-thread.",
            "02_default_stream"};
  }
  return {fmt::format("{} cannot overlap {}: the legacy default stream waits for every blocking "
                      "stream, and they all wait for it.",
                      it.work(), it.other()),
          "Give that call a stream; copies and memsets need their Async form.",
          "02_default_stream"};
}

}  // namespace
}  // namespace default_stream_parts

const Cause default_stream{FindingId::DefaultStream, default_stream_parts::find,
                           default_stream_parts::edit, default_stream_parts::advise, true};

}  // namespace streams::analyze
