/// @file
/// `shared-queue`: give every stream a connection.
#include <fmt/format.h>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace shared_queue_parts {
namespace {

/// Those that were not seen to stall count only where streams have to share.
std::vector<Suspect> find(const WorkList& list) {
  const std::vector<NodeIndex>& queued_behind = list.analysis->observed.queued_behind;
  if (queued_behind.empty() || list.stream_count <= list.connections) return {};
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    if (step.tasks.empty()) continue;
    const NodeTiming& timing = list.analysis->observed.nodes[step.tasks[0].node];
    const NodeIndex ahead = queued_behind[step.tasks[0].node];
    const bool stalled = timing.cause == WaitCause::SharedQueue;
    if (ahead == no_node) continue;
    suspects.emplace_back(step, stalled ? timing.ready - timing.issued : Time{}, ahead);
    suspects.back().leader = suspects.front().call;
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& /*chosen*/) {
  list.connections = std::max<std::size_t>(list.stream_count, model::most_connections);
}

Advice advise(const Example& it) {
  const trace::Trace& trace = it.analysis.trace;
  return {fmt::format(
              "{} is stuck behind {}, which waits at the head of the hardware queue that "
              "their streams share. The process has {}.",
              it.work(), it.other(),
              count_text(trace[trace[it.suspect.call->thread].process].connections, "connection")),
          "Issue breadth-first (the first step of every stream, then the second), or set "
          "CUDA_DEVICE_MAX_CONNECTIONS to the number of streams, up to 32.",
          "08_false_dependencies"};
}

}  // namespace
}  // namespace shared_queue_parts

const Cause shared_queue{FindingId::SharedQueue, shared_queue_parts::find, shared_queue_parts::edit,
                         shared_queue_parts::advise};

}  // namespace streams::analyze
