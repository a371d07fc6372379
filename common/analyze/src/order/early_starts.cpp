/// @file
/// Follows chains of programmatic launches.
#include "order/early_starts.hpp"

#include "model/wave_cost.hpp"

namespace streams::analyze {

EarlyStarts::EarlyStarts(const WorkGraph& graph) {
  // By kernel: whether all of its blocks pass their sync before they let the next one start.
  std::unordered_map<NodeIndex, bool> syncs_first;
  for (const trace::Waves& each : graph.trace.waves) {
    if (!each.call) continue;
    const NodeIndex node = graph.node_of(*each.call, each.node);
    if (node == no_node || !graph.source_of(node).programmatic) continue;
    bool& all = syncs_first.try_emplace(node, true).first->second;
    const model::Milestones calls{each.sync, each.trigger};
    all = all && calls.syncs() && (!calls.triggers() || calls.trigger > calls.sync);
  }
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const NodeIndex primary = graph.primary_of(node);
    if (primary == no_node) continue;
    const Place ahead = places_.try_emplace(primary, Place{primary, primary}).first->second;
    places_[node] = {ahead.head, syncs_first[primary] ? primary : ahead.oldest};
  }
}

bool EarlyStarts::may_overtake(const Conflict& conflict) const {
  if (conflict.later.manner != trace::Manner::Early) return false;
  const auto earlier = places_.find(conflict.earlier.node);
  const auto later = places_.find(conflict.later.node);
  return earlier != places_.end() && later != places_.end() &&
         earlier->second.head == later->second.head && earlier->first >= later->second.oldest &&
         earlier->first < later->first;
}

}  // namespace streams::analyze
