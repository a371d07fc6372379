/// @file
/// Keeps graphs and their nodes, and finds them by their handles.
#include "api/graph.hpp"

#include <algorithm>

#include "api/call.hpp"

namespace streams::sim {
namespace {

/// A node's handle is its graph's handle and its key, side by side.
constexpr unsigned key_bits = 32;

}  // namespace

cudaGraphNode_t Graph::add(Node node) {
  if (node.work.type == cudaGraphNodeTypeMemAlloc) node.work.memory->allocated_in = handle;
  if (node.work.type == cudaGraphNodeTypeMemFree) node.work.memory->freed_in.insert(handle);
  nodes.emplace_hint(nodes.end(), next_key, std::move(node));
  return handle_of(next_key++);
}

cudaGraphNode_t Graph::handle_of(NodeKey key) const {
  return reinterpret_cast<cudaGraphNode_t>(reinterpret_cast<std::uintptr_t>(handle) << key_bits |
                                           key);
}

std::vector<NodeKey> Graph::keys_of(const Predecessors& list) const {
  require(list.nodes != nullptr || list.count == 0, "the list of nodes is null");
  std::vector<NodeKey> keys;
  std::set<NodeKey> seen;
  for (std::size_t i = 0; i < list.count; ++i) {
    require(&graph_holding(list.nodes[i]) == this, "a node in the list belongs to another graph");
    keys.push_back(key_of(list.nodes[i]));
    require(seen.insert(keys.back()).second, "a node is in the list twice");
    const cudaGraphEdgeData edge = list.edges != nullptr ? list.edges[i] : cudaGraphEdgeData{};
    if ((edge.from_port | edge.to_port | edge.type) != 0) refuse("edges with a port or a type");
  }
  return keys;
}

Node* Graph::copy_of(cudaGraphNode_t node) {
  if (graph_holding(node).handle != original || key_of(node) >= cloned_keys) return nullptr;
  const auto found = nodes.find(key_of(node));
  return found == nodes.end() ? nullptr : &found->second;
}

std::vector<NodeKey> Graph::ends() const {
  std::vector<bool> is_followed(next_key);
  for (const auto& [key, node] : nodes) {
    for (const NodeKey earlier : node.after) is_followed[earlier] = true;
  }
  std::vector<NodeKey> keys;
  for (const auto& [key, node] : nodes) {
    if (!is_followed[key]) keys.push_back(key);
  }
  return keys;
}

std::size_t Graph::size() const {
  std::size_t total = nodes.size();
  for (const auto& [key, node] : nodes) {
    for (cudaGraph_t body : node.bodies) total += graph_at(body).size();
  }
  return total;
}

bool Graph::has_memory_nodes() const {
  return std::any_of(nodes.begin(), nodes.end(),
                     [](const auto& each) { return each.second.work.memory != nullptr; });
}

bool Graph::is_unique() const {
  return std::any_of(nodes.begin(), nodes.end(), [](const auto& each) {
    return each.second.work.memory || each.second.work.condition;
  });
}

Graph& make_graph(cudaGraph_t parent) {
  cudaGraph_t handle = context().graphs.add({});
  return graph_at(handle) = {handle, parent};
}

Graph& clone_graph(const Graph& graph, cudaGraph_t parent) {
  Graph& clone = make_graph(parent);
  clone.original = graph.handle;
  clone.cloned_keys = clone.next_key = graph.next_key;
  clone.nodes = graph.nodes;
  for (auto& [key, node] : clone.nodes) {
    for (cudaGraph_t& body : node.bodies) body = clone_graph(graph_at(body), clone.handle).handle;
  }
  return clone;
}

void destroy_graph(cudaGraph_t handle) {
  for (const auto& [key, node] : graph_at(handle).nodes) {
    for (cudaGraph_t body : node.bodies) destroy_graph(body);
  }
  context().graphs.erase(handle);
}

Graph& graph_at(cudaGraph_t handle) { return output(context().graphs.find(handle)); }

Executable& executable_at(cudaGraphExec_t handle) {
  return output(context().executables.find(handle));
}

Graph& graph_holding(cudaGraphNode_t node) {
  Graph* const graph = context().graphs.find(
      reinterpret_cast<cudaGraph_t>(reinterpret_cast<std::uintptr_t>(node) >> key_bits));
  require(graph != nullptr && graph->nodes.count(key_of(node)) > 0,
          "the node or its graph has been destroyed, or was never created");
  return *graph;
}

NodeKey key_of(cudaGraphNode_t node) {
  return static_cast<NodeKey>(reinterpret_cast<std::uintptr_t>(node));
}

Node& node_at(cudaGraphNode_t handle, std::optional<cudaGraphNodeType> type) {
  Node& node = graph_holding(handle).nodes.at(key_of(handle));
  require(!type || node.work.type == *type, "the node is of another type");
  return node;
}

}  // namespace streams::sim
