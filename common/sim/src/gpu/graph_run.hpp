/// @file
/// One launch of a graph on the device.
#pragma once

#include "gpu/graph_memory.hpp"
#include "gpu/work.hpp"

namespace streams::sim {

/// One node, as it runs. A child graph's nodes stand among its parent's.
struct PlannedNode {
  trace::GraphNode declared;  ///< It follows only earlier nodes.
  Task task;
  int device = 0;
  cudaEvent_t event = nullptr;  ///< The handle of the event that it records.
  /// Set where it tests a condition and runs one of `bodies`. The next node waits for that.
  std::shared_ptr<const Condition> condition;
  std::vector<std::vector<PlannedNode>> bodies;  ///< The last node of each follows all its others.
};

/// All that a launch needs. An update makes a new one.
struct Plan {
  std::vector<PlannedNode> nodes;
  std::vector<std::shared_ptr<const Condition>> conditions;  ///< Those within bodies too.
  std::vector<std::shared_ptr<GraphMemory>> allocated;
  std::vector<std::shared_ptr<GraphMemory>> freed;
};

/// Issues a plan's nodes between two markers, and returns them unreleased. They need no connection,
/// so only their own edges order them.
/// @param declaration if the plan has conditions: the launch's own, which is written again at its
/// end with the bodies that ran.
[[nodiscard]] std::vector<WorkPtr> issue_graph(const std::shared_ptr<const Plan>& plan,
                                               std::optional<trace::Graph> declaration, Work& first,
                                               Work& last);

}  // namespace streams::sim
