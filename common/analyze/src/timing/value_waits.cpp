/// @file
/// Matches waits for values to the writes of their flags.
#include "timing/value_waits.hpp"

#include <map>

namespace streams::analyze {
namespace {

/// By the address of a flag: the nodes that wrote it, by their ends.
using Writes = std::map<std::uint64_t, std::map<Time, NodeIndex>>;

void add_writes(const WorkGraph& graph, NodeIndex node, Writes& writes) {
  const Node& work = graph.nodes[node];
  if (work.operation == nullptr) return;
  work.for_each_access([&](const trace::Access& access) {
    if (access.mode != trace::AccessMode::Write || access.count != 1) return;
    const auto end = writes.lower_bound(access.end());
    for (auto flag = writes.lower_bound(access.address); flag != end; ++flag)
      flag->second[work.operation->time.end] = node;
  });
}

}  // namespace

std::unordered_map<NodeIndex, NodeIndex> find_value_writers(const WorkGraph& graph) {
  std::map<NodeIndex, std::uint64_t> flags;
  Writes writes;
  for (const NodeIndex node : graph.signalling) {
    if (!graph.nodes[node].is(OperationKind::ValueWait)) continue;
    graph.nodes[node].for_each_access(
        [&](const trace::Access& look) { writes[flags[node] = look.address]; });
  }
  for (NodeIndex node = 0; node < graph.nodes.size() && !flags.empty(); ++node)
    add_writes(graph, node, writes);
  std::unordered_map<NodeIndex, NodeIndex> writers;
  for (const auto& [wait, flag] : flags) {
    const std::map<Time, NodeIndex>& all = writes[flag];
    const auto next = all.upper_bound(graph.nodes[wait].operation->time.end);
    if (next != all.begin()) writers[wait] = std::prev(next)->second;
  }
  return writers;
}

}  // namespace streams::analyze
