/// @file
/// Walks a graph through the driver's queries.
#include "graphs.hpp"

#include <mutex>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "driver.hpp"
#include "journal_writer.hpp"
#include "kernel_arguments.hpp"
#include "operands.hpp"

namespace streams::record {
namespace {

struct Bodies {
  std::mutex mutex;
  std::unordered_map<CUgraphNode, std::vector<CUgraph>> by_node;
};

std::vector<CUgraph> bodies_of(CUgraphNode node) {
  auto& bodies = immortal<Bodies>();
  const std::lock_guard lock(bodies.mutex);
  return bodies.by_node[node];
}

struct Node {
  GraphNodeEntry entry;
  std::vector<std::uint32_t> dependencies;
  std::string operands;

  void set(const CUDA_KERNEL_NODE_PARAMS_v2& launch) {
    auto* const function =
        launch.func != nullptr ? launch.func : reinterpret_cast<CUfunction>(launch.kern);
    entry.kind = NodeKind::Kernel;
    entry.kernel = copy_arguments(function, launch.kernelParams, launch.extra, operands);
  }

  void set(const CUDA_MEMCPY3D& copy) {
    entry.kind = NodeKind::Copy;
    add_pitched_copy(operands, copy);
  }

  void set(const CUDA_MEMSET_NODE_PARAMS& fill) {
    entry.kind = NodeKind::Memset;
    add_operand(operands, {fill.dst, fill.width * fill.elementSize, Space::Device, true,
                           static_cast<std::uint32_t>(fill.height), fill.pitch});
  }
};

class GraphWalk {
 public:
  explicit GraphWalk(const Driver& cuda) : cuda_(cuda) {}

  /// Adds the nodes of `graph`. @return false if a query failed.
  bool add(CUgraph graph) {
    std::size_t count = 0;
    if (cuda_.graph_nodes(graph, nullptr, &count) != CUDA_SUCCESS) return false;
    std::vector<CUgraphNode> handles(count);
    if (count > 0 && cuda_.graph_nodes(graph, handles.data(), &count) != CUDA_SUCCESS) return false;
    for (CUgraphNode handle : handles) {
      if (!add_node(handle)) return false;
    }
    return add_edges(graph);
  }

  /// Adds a node with other parameters than those that the driver would tell.
  template <typename Parameters>
  bool add_changed(CUgraphNode handle, const Parameters& parameters) {
    Node& node = nodes_.emplace_back();
    if (cuptiGetGraphNodeId(handle, &node.entry.id) != CUPTI_SUCCESS) return false;
    if constexpr (std::is_same_v<Parameters, CUgraph>) {
      return add_children({parameters});
    } else {
      node.set(parameters);
      return true;
    }
  }

  void write(std::uint32_t correlation) {
    append(GraphEntry{correlation});
    for (Node& node : nodes_) {
      node.entry.correlation = correlation;
      node.entry.dependencies = static_cast<std::uint32_t>(node.dependencies.size());
      append(node.entry, std::string(bytes_of(node.dependencies)) + node.operands);
    }
  }

 private:
  /// Where edges into and out of a node attach. They differ for a child graph.
  struct Ends {
    std::uint32_t first;
    std::uint32_t last;
  };

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes_.size()); }

  bool add_node(CUgraphNode handle) {
    CUgraphNodeType type{};
    if (cuda_.node_type(handle, &type) != CUDA_SUCCESS) return false;
    const std::uint32_t first = size();
    Node& node = nodes_.emplace_back();
    cuptiGetGraphNodeId(handle, &node.entry.id);
    CUgraph child = nullptr;
    bool read = false;
    if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      read = cuda_.child_graph(handle, &child) == CUDA_SUCCESS && add_children({child});
    } else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL && !bodies_of(handle).empty()) {
      read = add_children(bodies_of(handle));
      nodes_[first].entry.kind = NodeKind::Conditional;
      nodes_[first].entry.object = size() - 1;
    } else {
      read = read_node(handle, type, node);
    }
    ends_[handle] = {first, size() - 1};
    return read;
  }

  /// Their nodes come after the node that stands for them, and before a closing one.
  bool add_children(const std::vector<CUgraph>& children) {
    const std::uint32_t opening = size() - 1;
    for (CUgraph child : children) {
      if (!add(child)) return false;
    }
    Node closing;
    closing.dependencies.push_back(opening);
    for (std::uint32_t inner = opening + 1; inner < size(); ++inner) {
      nodes_[inner].dependencies.push_back(opening);
      closing.dependencies.push_back(inner);
    }
    nodes_.push_back(std::move(closing));
    return true;
  }

  bool read_node(CUgraphNode handle, CUgraphNodeType type, Node& node) const {
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      CUDA_KERNEL_NODE_PARAMS_v2 launch{};
      node.entry.kind = NodeKind::Kernel;
      // A node whose arguments cannot be read still has its place in the order.
      if (cuda_.kernel_node(handle, &launch) == CUDA_SUCCESS) node.set(launch);
    } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
      CUDA_MEMCPY3D copy{};  // NOLINT(bugprone-invalid-enum-default-initialization)
      if (cuda_.copy_node(handle, &copy) != CUDA_SUCCESS) return false;
      node.set(copy);
    } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
      CUDA_MEMSET_NODE_PARAMS fill{};
      if (cuda_.memset_node(handle, &fill) != CUDA_SUCCESS) return false;
      node.set(fill);
    } else if (type != CU_GRAPH_NODE_TYPE_HOST && type != CU_GRAPH_NODE_TYPE_EMPTY) {
      node.entry.kind = read_marker(handle, type, node.entry);
    }
    return true;
  }

  NodeKind read_marker(CUgraphNode handle, CUgraphNodeType type, GraphNodeEntry& entry) const {
    const bool records = type == CU_GRAPH_NODE_TYPE_EVENT_RECORD;
    if (CUevent event = nullptr;
        (records || type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) &&
        answers(records ? cuda_.recorded_event : cuda_.awaited_event, handle, &event)) {
      entry.object = handle_of(event);
      return records ? NodeKind::Record : NodeKind::Wait;
    }
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
    if (CUDA_MEM_ALLOC_NODE_PARAMS block{};
        type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && answers(cuda_.allocation_node, handle, &block)) {
      entry.object = block.dptr;
      entry.bytes = block.bytesize;
      return NodeKind::Allocate;
    }
    if (CUdeviceptr address = 0;
        type == CU_GRAPH_NODE_TYPE_MEM_FREE && answers(cuda_.free_node, handle, &address)) {
      entry.object = address;
      return NodeKind::Free;
    }
    return NodeKind::Unmodelled;
  }

  bool add_edges(CUgraph graph) {
    std::size_t count = 0;
    if (cuda_.graph_edges(graph, nullptr, nullptr, nullptr, &count) != CUDA_SUCCESS) return false;
    if (count == 0) return true;
    std::vector<CUgraphNode> from(count);
    std::vector<CUgraphNode> to(count);
    std::vector<CUgraphEdgeData> kinds(count);
    if (cuda_.graph_edges(graph, from.data(), to.data(), kinds.data(), &count) != CUDA_SUCCESS) {
      return false;
    }
    bool programmatic = false;
    for (std::size_t i = 0; i < count; ++i) {
      nodes_[ends_.at(to[i]).first].dependencies.push_back(ends_.at(from[i]).last);
      programmatic = programmatic || kinds[i].type != 0 || kinds[i].from_port != 0;
    }
    if (programmatic) nodes_.emplace_back().entry.kind = NodeKind::Unmodelled;
    return true;
  }

  const Driver& cuda_;
  std::vector<Node> nodes_;
  std::unordered_map<CUgraphNode, Ends> ends_;
};

template <typename Parameters>
void write_change(CUgraphNode node, const Parameters& parameters, std::uint32_t correlation) {
  if (driver() == nullptr) return;
  GraphWalk walk(*driver());
  if (walk.add_changed(node, parameters)) walk.write(correlation);
}

}  // namespace

void describe_graph(CUgraph graph, std::uint32_t correlation) {
  const Driver* const cuda = driver();
  if (cuda == nullptr) return;
  GraphWalk walk(*cuda);
  if (walk.add(graph)) walk.write(correlation);
}

void describe_change(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v2& launch,
                     std::uint32_t correlation) {
  write_change(node, launch, correlation);
}

void describe_change(CUgraphNode node, const CUDA_MEMCPY3D& copy, std::uint32_t correlation) {
  write_change(node, copy, correlation);
}

void describe_change(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS& fill,
                     std::uint32_t correlation) {
  write_change(node, fill, correlation);
}

void describe_change(CUgraphNode node, CUgraph child, std::uint32_t correlation) {
  write_change(node, child, correlation);
}

void note_bodies(CUgraphNode node, const CUDA_CONDITIONAL_NODE_PARAMS& conditional) {
  auto& bodies = immortal<Bodies>();
  const std::lock_guard lock(bodies.mutex);
  bodies.by_node[node].assign(conditional.phGraph_out, conditional.phGraph_out + conditional.size);
}

void note_cloned_node(const CUpti_ResourceData& resource) {
  const auto* const graph = static_cast<const CUpti_GraphData*>(resource.resourceDescriptor);
  NodeCloneEntry entry;
  if (graph != nullptr && cuptiGetGraphNodeId(graph->node, &entry.clone) == CUPTI_SUCCESS &&
      cuptiGetGraphNodeId(graph->originalNode, &entry.original) == CUPTI_SUCCESS) {
    append(entry);
  }
}

}  // namespace streams::record
