/// @file
/// Sorts accesses by their ticks.
#include "order/steps.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

trace::Tick last_tick(const Node& node) {
  trace::Tick tick = 0;
  node.for_each_access([&](const trace::Access& each) { tick = each.tick; });
  return tick;
}

}  // namespace

Steps::Steps(const WorkGraph& graph) : graph_(graph) {
  if (!graph.trace.origin.ticks) return;
  for (const NodeIndex node : graph.signalling) {
    const trace::Tick first = last_tick(graph.nodes[node]);
    bool is_cut = false;
    graph.nodes[node].for_each_access(
        [&](const trace::Access& access) { is_cut = is_cut || access.tick != first; });
    if (is_cut) cuts_[node];
    any_ticks_ = any_ticks_ || is_cut || first > 0;
  }
  // A host function is under way around its locks, whether or not it touches anything then.
  for (const trace::HostAction& action : graph.trace.host_actions) {
    const NodeIndex function = function_around(action);
    if (function == no_node || action.tick == 0) continue;
    any_ticks_ = true;
    std::vector<trace::Tick>& ticks = cuts_[function].ticks;
    ticks.insert(ticks.end(), {action.tick - 1, action.tick + 1});
  }
  for (auto& entry : cuts_) {
    Cut& cut = entry.second;
    graph.nodes[entry.first].for_each_access([&](const trace::Access& access) {
      cut.accesses.push_back(&access);
      cut.ticks.push_back(access.tick);
    });
    std::stable_sort(cut.accesses.begin(), cut.accesses.end(),
                     [](const auto* a, const auto* b) { return a->tick < b->tick; });
    std::sort(cut.ticks.begin(), cut.ticks.end());
    cut.ticks.erase(std::unique(cut.ticks.begin(), cut.ticks.end()), cut.ticks.end());
  }
}

std::uint32_t Steps::count(NodeIndex node) const {
  const auto cut = cuts_.find(node);
  return cut == cuts_.end() ? 1 : cut->second.ticks.size();
}

NodeStep Steps::get(NodeIndex node, std::uint32_t number) const {
  if (!any_ticks_) return {};
  const auto cut = cuts_.find(node);
  if (cut == cuts_.end()) return {last_tick(graph_.nodes[node])};
  const trace::Tick tick = cut->second.ticks[number];
  const auto* const all = cut->second.accesses.data();
  const auto* const end = all + cut->second.accesses.size();
  const auto* const first = std::partition_point(all, end, [&](auto* a) { return a->tick < tick; });
  const auto* const last = std::partition_point(all, end, [&](auto* a) { return a->tick <= tick; });
  return {tick, {first, last}, false};
}

/// Host functions run one at a time, so of a graph's it is the one that started last.
NodeIndex Steps::function_around(const trace::HostAction& action) const {
  if (!action.inside || action.kind == trace::HostActionKind::Access) return no_node;
  NodeIndex found = no_node;
  const NodeIndex end = graph_.end_node(*action.inside);
  for (NodeIndex node = graph_.first_node(*action.inside); node != end; ++node) {
    const Node& work = graph_.nodes[node];
    if (work.call->kind == CallKind::HostFunction) return node;
    if (!work.is(OperationKind::HostFunction) || work.operation->time.start > action.time) continue;
    if (found == no_node || graph_.nodes[found].operation < work.operation) found = node;
  }
  return found;
}

}  // namespace streams::analyze
