/// @file
/// Making, cloning and destroying graphs, and listing and changing their edges.
#include <algorithm>

#include "api/capture.hpp"

namespace streams::sim {
namespace {

using Nodes = std::vector<cudaGraphNode_t>;

/// With no array, only counts. Otherwise fills `count` entries, with nulls after the last node.
void hand_out(const Nodes& all, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges, size_t& count) {
  require(nodes != nullptr || edges == nullptr);
  if (nodes == nullptr) {
    count = all.size();
    return;
  }
  std::fill_n(nodes, count, nullptr);
  count = std::min(count, all.size());
  std::copy_n(all.begin(), count, nodes);
  if (edges != nullptr) std::fill_n(edges, count, cudaGraphEdgeData{});
}

Nodes nodes_of(const Graph& graph, bool roots_only) {
  Nodes found;
  for (const auto& [key, node] : graph.nodes) {
    if (!roots_only || node.after.empty()) found.push_back(graph.handle_of(key));
  }
  return found;
}

/// Where each edge begins, and where it ends. A node that is given keeps only its edges.
std::pair<Nodes, Nodes> edges_of(const Graph& graph, cudaGraphNode_t from = nullptr) {
  std::pair<Nodes, Nodes> edges;
  for (const auto& [key, node] : graph.nodes) {
    for (const NodeKey earlier : node.after) {
      if (from != nullptr && earlier != key_of(from)) continue;
      edges.first.push_back(graph.handle_of(earlier));
      edges.second.push_back(graph.handle_of(key));
    }
  }
  return edges;
}

void require_removable(const Graph& graph) {
  require(!graph.has_memory_nodes(), "nothing can be removed from a graph with memory nodes",
          cudaErrorNotSupported);
}

/// Adds or removes all of the edges, or none.
void change_edges(Call& call, cudaGraph_t handle, const Predecessors& from,
                  const cudaGraphNode_t* to, bool adds) {
  call.use_device();
  Graph& graph = graph_at(handle);
  if (from.count == 0) return;
  require(from.nodes != nullptr && to != nullptr);
  if (!adds) require_removable(graph);
  std::map<NodeKey, std::vector<NodeKey>> changed;
  for (std::size_t i = 0; i < from.count; ++i) {
    const cudaGraphEdgeData* const edge = from.edges != nullptr ? from.edges + i : nullptr;
    const NodeKey earlier = graph.keys_of({from.nodes + i, 1, edge}).front();
    const NodeKey later = graph.keys_of({to + i, 1}).front();
    require(earlier != later, "a node cannot follow itself");
    std::vector<NodeKey>& after =
        changed.try_emplace(later, graph.nodes.at(later).after).first->second;
    const auto found = std::find(after.begin(), after.end(), earlier);
    require(adds == (found == after.end()),
            adds ? "the edge is there already" : "there is no such edge");
    if (adds) {
      after.push_back(earlier);
    } else {
      after.erase(found);
    }
  }
  for (auto& [key, after] : changed) graph.nodes.at(key).after = std::move(after);
}

void require_no_capture(const Graph& graph) {
  require(!is_being_captured(graph), "the graph is being captured", cudaErrorIllegalState);
}

void destroy_node(Graph& graph, NodeKey key) {
  require_removable(graph);
  require_no_capture(graph);
  for (cudaGraph_t body : graph.nodes.at(key).bodies) destroy_graph(body);
  graph.nodes.erase(key);
  for (auto& [other, node] : graph.nodes) {
    node.after.erase(std::remove(node.after.begin(), node.after.end(), key), node.after.end());
  }
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    require(flags == 0 && graph != nullptr);
    *graph = make_graph().handle;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t handle) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    const Graph& graph = graph_at(handle);
    require(clone != nullptr);
    require(!graph.is_unique(), "a graph with memory or conditional nodes cannot be cloned",
            cudaErrorNotSupported);
    *clone = clone_graph(graph).handle;
    call.pay(machine().call.other + machine().call.capture * graph.size());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t handle) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    const Graph& graph = graph_at(handle);
    require(graph.parent == nullptr, "the graph belongs to a node of another");
    require_no_capture(graph);
    const std::size_t nodes = graph.size();
    destroy_graph(handle);
    call.pay(machine().call.other + machine().call.graph_discard * nodes);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    destroy_node(graph_holding(node), key_of(node));
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t node,
                                     cudaGraph_t clone) {
  return graph_question(__func__, [&] {
    require(graph_at(clone).copy_of(node) != nullptr);
    output(found) = graph_at(clone).handle_of(key_of(node));
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph_question(
      __func__, [&] { hand_out(nodes_of(graph_at(graph), false), nodes, nullptr, output(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph_question(
      __func__, [&] { hand_out(nodes_of(graph_at(graph), true), nodes, nullptr, output(count)); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  return graph_question(__func__, [&] {
    require((from == nullptr) == (to == nullptr));
    const auto [earlier, later] = edges_of(graph_at(graph));
    std::size_t room = output(count);
    hand_out(earlier, from, edges, room);
    hand_out(later, to, edges, *count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, size_t* count) {
  return graph_question(__func__, [&] {
    Nodes earlier;
    for (const NodeKey key : node_at(node).after)
      earlier.push_back(graph_holding(node).handle_of(key));
    hand_out(earlier, nodes, edges, output(count));
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, size_t* count) {
  return graph_question(__func__, [&] {
    hand_out(edges_of(graph_holding(node), node).second, nodes, edges, output(count));
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return api(__func__,
             [&](Call& call) { change_edges(call, graph, {from, count, edges}, to, true); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                        size_t count) {
  return api(__func__,
             [&](Call& call) { change_edges(call, graph, {from, count, edges}, to, false); });
}

}  // extern "C"

}  // namespace streams::sim
