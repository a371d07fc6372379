/// @file
/// Graphs as a program builds them, by capture or node by node. Each function may fail the call.
#pragma once

#include <map>

#include "gpu/graph_run.hpp"

namespace streams::sim {

/// What a node does: all that an update may replace.
struct NodeWork {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  Task task;
  trace::CallId call{};  ///< That made it.
  int device = 0;
  cudaEvent_t event = nullptr;
  trace::EventId event_id{};
  std::shared_ptr<GraphMemory> memory;  ///< That it allocates or frees.
  std::shared_ptr<Condition> condition;
  /// As the program gave them, for a copy that was not captured.
  std::shared_ptr<const cudaGraphNodeParams> given;
};

/// Names a node within its graph, and in clones of that. Later nodes have greater keys.
using NodeKey = std::uint32_t;

/// One node.
struct Node {
  NodeWork work;
  std::vector<NodeKey> after;       ///< In the order in which the edges were made.
  std::vector<cudaGraph_t> bodies;  ///< Its child graph, or a conditional node's graphs.
  bool enabled = true;
  int priority =
      0;  ///< Of a kernel, as it was asked for. It counts only if its executable graph says so.
};

/// The nodes that a call names for another to follow.
struct Predecessors {
  const cudaGraphNode_t* nodes = nullptr;
  std::size_t count = 0;
  const cudaGraphEdgeData* edges = nullptr;
};

/// A graph. It owns the graphs in its nodes.
struct Graph {
  /// Takes a node in.
  cudaGraphNode_t add(Node node);

  /// What the program calls a node.
  [[nodiscard]] cudaGraphNode_t handle_of(NodeKey key) const;

  /// The keys of different nodes of this graph, whose edges must be ordinary.
  [[nodiscard]] std::vector<NodeKey> keys_of(const Predecessors& list) const;

  /// The node that was cloned from `node`, or null.
  [[nodiscard]] Node* copy_of(cudaGraphNode_t node);

  /// The nodes that no other follows.
  [[nodiscard]] std::vector<NodeKey> ends() const;

  /// The number of nodes, with those inside others.
  [[nodiscard]] std::size_t size() const;

  /// Whether it has a node that allocates or frees.
  [[nodiscard]] bool has_memory_nodes() const;

  /// Whether its nodes allow no clone, and only one executable graph at a time.
  [[nodiscard]] bool is_unique() const;

  cudaGraph_t handle = nullptr;
  cudaGraph_t parent = nullptr;    ///< The graph that holds it in a node.
  cudaGraph_t original = nullptr;  ///< The graph that it is a clone of.
  NodeKey cloned_keys = 0;         ///< The nodes below this key came from there.
  NodeKey next_key = 0;
  std::map<NodeKey, Node> nodes;
  std::map<cudaGraphConditionalHandle, std::shared_ptr<Condition>> conditions;
  cudaGraphExec_t executable = nullptr;  ///< The latest that was made of it.
};

/// An executable graph.
struct Executable {
  cudaGraph_t graph = nullptr;  ///< Its own clone, which updates change.
  unsigned long long flags = 0;
  std::shared_ptr<const Plan> plan;        ///< Null from an update until the next launch.
  std::optional<trace::GraphId> original;  ///< Its first version in the trace,
  trace::GraphId version{};                ///< and its latest.
  bool uploaded = false;                   ///< Whether the device has it yet.

  /// Whether its kernels have their nodes' priorities, and not that of the launch's stream.
  [[nodiscard]] bool uses_priorities() const {
    return (flags & cudaGraphInstantiateFlagUseNodePriority) != 0;
  }
};

/// A new, empty graph.
[[nodiscard]] Graph& make_graph(cudaGraph_t parent = nullptr);

/// A copy of a graph and of those inside it.
[[nodiscard]] Graph& clone_graph(const Graph& graph, cudaGraph_t parent = nullptr);

/// Destroys a graph and those inside it.
void destroy_graph(cudaGraph_t handle);

/// The graph behind a handle.
[[nodiscard]] Graph& graph_at(cudaGraph_t handle);

/// The executable graph behind a handle.
[[nodiscard]] Executable& executable_at(cudaGraphExec_t handle);

/// The graph that a node is in.
[[nodiscard]] Graph& graph_holding(cudaGraphNode_t node);

/// A node's key there.
[[nodiscard]] NodeKey key_of(cudaGraphNode_t node);

/// The node behind a handle, which must be of `type` if that is given.
[[nodiscard]] Node& node_at(cudaGraphNode_t handle, std::optional<cudaGraphNodeType> type = {});

}  // namespace streams::sim
