/// @file
/// Lists who needs whose data, for the replay: whatever is rearranged must keep these.
#pragma once

#include <map>
#include <unordered_set>
#include <vector>

#include "order/touch.hpp"

namespace streams::analyze {

/// What shares data with what.
struct Dependencies {
  Lists<NodeIndex> depends_on;  ///< By node: the earlier nodes that it shares data with.
  Lists<NodeIndex> host_needs;  ///< By call: the nodes whose data its thread used just before it.
  /// Whoever needs one of these nodes may need any that was before it in its stream.
  std::unordered_set<NodeIndex> heirs;
};

/// Gathers Dependencies from conflicts. Nodes may end in any order.
class DependencyLog {
 public:
  explicit DependencyLog(const WorkGraph& graph);

  /// Adds a conflict between two nodes.
  void add(const Conflict& conflict);
  /// Adds a conflict of a thread with a node.
  void add(const Conflict& conflict, trace::ThreadId thread);

  void on_entry(const trace::Call& call);
  void on_end(NodeIndex node);

  /// Gives what was never visited empty lists.
  [[nodiscard]] Dependencies finish();

 private:
  [[nodiscard]] bool must_stay_in_order(const Conflict& conflict) const;

  const WorkGraph& graph_;
  Dependencies lists_;
  std::vector<std::vector<NodeIndex>> needs_;  ///< By thread, since its last call.
  std::vector<NodeIndex> next_;                ///< Of the node whose list is the next to be closed.
  std::map<NodeIndex, std::vector<NodeIndex>> ahead_;  ///< Of the nodes after it.
  std::vector<bool> ended_;
};

}  // namespace streams::analyze
