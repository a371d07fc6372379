/// @file
/// Follows chains of programmatic launches.
#include "order/early_starts.hpp"

namespace streams::analyze {

EarlyStarts::EarlyStarts(const WorkGraph& graph) {
  // By kernel: whether all of its blocks pass their sync before they let the next one start.
  std::unordered_map<NodeIndex, bool> syncs_first;
  for (const trace::Waves& each : graph.trace.waves) {
    if (!each.call) continue;
    const NodeIndex node = graph.node_of(*each.call, each.node);
    if (node == no_node || !graph.source_of(node).programmatic) continue;
    bool& all = syncs_first.try_emplace(node, true).first->second;
    all = all && each.sync > Time() && (each.trigger == Time() || each.trigger > each.sync);
  }
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const NodeIndex primary = graph.primary_of(node);
    if (primary == no_node) continue;
    const Link ahead = links_.try_emplace(primary, Link{primary, primary}).first->second;
    links_[node] = {ahead.head, syncs_first[primary] ? primary : ahead.oldest};
  }
}

bool EarlyStarts::may_overtake(const Conflict& conflict) const {
  if (conflict.later.manner != trace::Manner::Early) return false;
  const auto earlier = links_.find(conflict.earlier.node);
  const auto later = links_.find(conflict.later.node);
  return earlier != links_.end() && later != links_.end() &&
         earlier->second.head == later->second.head && earlier->first >= later->second.oldest &&
         earlier->first < later->first;
}

}  // namespace streams::analyze
