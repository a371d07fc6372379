/// @file
/// `same-stream`: put independent work into different streams.
#include <fmt/format.h>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace one_stream_parts {
namespace {

/// If all the nodes of a launched graph are known, blames an edge that carries no data.
bool blame_graph_order(const WorkList& list, const Step& launch, Suspect& suspect) {
  const WorkGraph& graph = list.analysis->graph;
  for (std::size_t i = 1; i + 1 < launch.tasks.size(); ++i) {
    const Task& task = launch.tasks[i];
    const Node& node = graph.nodes[task.node];
    if (node.graph_node == nullptr || node.operation == nullptr ||
        node.is(OperationKind::HostFunction) ||
        (node.graph_node->accesses.empty() && node.operation->accesses.empty())) {
      return false;
    }
    for (const std::uint32_t earlier : task.after) {
      const NodeIndex before = launch.tasks[earlier].node;
      if (earlier == 0 || shares_data(*list.analysis, task.node, before)) continue;
      suspect.blame(before, std::min(node.operation->time.duration(),
                                     graph.nodes[before].operation->time.duration()));
      if (suspect.other == before) suspect.node = task.node;
    }
  }
  return suspect.other != no_node;
}

std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects;
  bool any_independent = false;
  for (const Step& step : list.steps) {
    Suspect suspect(step);
    if (step.call.kind == CallKind::GraphLaunch && blame_graph_order(list, step, suspect)) {
      any_independent = true;
      suspects.push_back(suspect);
    } else if (is_movable(list, step) && list.stream_of(step).kind != trace::StreamKind::Legacy) {
      any_independent = blame_stream_order(list, suspect) || any_independent;
      suspects.push_back(suspect);
    }
  }
  if (!any_independent) suspects.clear();
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) == nullptr || step.call.kind != CallKind::GraphLaunch) continue;
    const NodeIndex first = step.tasks[0].node;
    for (std::size_t i = 1; i + 1 < step.tasks.size(); ++i) {
      Task& task = step.tasks[i];
      task.after = {0};
      for (const NodeIndex earlier : list.analysis->hazards.depends_on[task.node]) {
        if (earlier > first) task.after.push_back(earlier - first);
      }
    }
  }
  spread(list, list.profile.device.connections, [&](const Step& step) {
    return chosen(step) != nullptr && step.call.kind != CallKind::GraphLaunch;
  });
}

const char* fix_for(const Example& it) {
  if (it.suspect.call->kind != CallKind::GraphLaunch) {
    return "Put independent work into different streams, and wait for them all where the one was "
           "waited for.";
  }
  return it.analysis.graph.source_of(it.suspect.node).stream
             ? "Capture independent work from different streams: a graph keeps the captured order."
             : "Let each node of the graph depend only on the nodes whose data it uses.";
}

Advice advise(const Example& it) {
  const auto is_kernel = [&](NodeIndex node) {
    return node != no_node && it.analysis.graph.nodes[node].is(OperationKind::Kernel);
  };
  return {fmt::format("{} waits behind {}, though the trace shows no data that they share.",
                      it.work(), it.other()),
          fix_for(it),
          is_kernel(it.suspect.node) && is_kernel(it.suspect.other) ? "07_concurrent_kernels"
                                                                    : "06_copy_compute_overlap"};
}

}  // namespace
}  // namespace one_stream_parts

const Cause one_stream{FindingId::SameStream, one_stream_parts::find, one_stream_parts::edit,
                       one_stream_parts::advise, true};

}  // namespace streams::analyze
