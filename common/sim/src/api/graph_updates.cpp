/// @file
/// Changing an executable graph. A launch that has been issued keeps what it was issued with.
#include "api/node_work.hpp"

namespace streams::sim {
namespace {

bool has_same_ends(const trace::Transfer& a, const trace::Transfer& b) {
  return a.from == b.from && a.to == b.to;
}

bool can_become(const CopyTask& old, const CopyTask& next) {
  return has_same_ends(old.transfer, next.transfer) && old.route.device == next.route.device;
}

bool can_become(const FillTask& old, const FillTask& next) {
  const bool has_same_rows = old.to.width == next.to.width && old.to.pitch == next.to.pitch &&
                             old.element_bytes == next.element_bytes;
  return has_same_ends(old.transfer, next.transfer) && old.route.device == next.route.device &&
         old.to.height == next.to.height && (old.to.height == 1 || has_same_rows);
}

/// Why one node's work cannot take the place of another's, if it cannot.
cudaGraphExecUpdateResult obstacle_to(const NodeWork& old, const NodeWork& next) {
  if (old.type != next.type) return cudaGraphExecUpdateErrorNodeTypeChanged;
  if (old.type == cudaGraphNodeTypeKernel && old.device != next.device) {
    return cudaGraphExecUpdateErrorUnsupportedFunctionChange;
  }
  bool fits = !old.condition || old.condition->type == next.condition->type;
  if (const auto* copy = std::get_if<CopyTask>(&old.task)) {
    fits = can_become(*copy, std::get<CopyTask>(next.task));
  } else if (const auto* fill = std::get_if<FillTask>(&old.task)) {
    fits = can_become(*fill, std::get<FillTask>(next.task));
  }
  return fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorParametersChanged;
}

/// A GPU lets one node's copy go to the device in place of pinned memory, though that is not
/// promised.
bool is_redirected_copy(const NodeWork& old, const NodeWork& next) {
  const auto* const before = std::get_if<CopyTask>(&old.task);
  const auto* const after = std::get_if<CopyTask>(&next.task);
  return before != nullptr && after != nullptr && before->route.device == after->route.device &&
         before->transfer.from == after->transfer.from &&
         before->transfer.to == trace::MemoryKind::Pinned &&
         after->transfer.to == trace::MemoryKind::Device;
}

/// Pairs the nodes of two graphs as CUDA does: those that nothing follows in the order of their
/// making, and from there on by the order of the edges.
class Pairing {
 public:
  Pairing(Graph& old, const Graph& next, bool uses_priorities) : uses_priorities_(uses_priorities) {
    pair_graphs(old, next);
  }

  /// Gives the old graph's nodes the work of the new one's, unless something stands in the way.
  [[nodiscard]] cudaGraphExecUpdateResultInfo apply() const {
    if (info_.result != cudaGraphExecUpdateSuccess) return info_;
    for (const auto& [old, next] : pairs_) old->work = next->work;
    return info_;
  }

 private:
  bool fail(cudaGraphExecUpdateResult result, cudaGraphNode_t node,
            cudaGraphNode_t from = nullptr) {
    info_ = {result, node, from};
    return false;
  }

  bool pair_graphs(Graph& old, const Graph& next) {
    constexpr auto changed = cudaGraphExecUpdateErrorTopologyChanged;
    if (old.nodes.size() != next.nodes.size()) return fail(changed, nullptr);
    const std::vector<NodeKey> old_ends = old.ends();
    std::vector<NodeKey> open = next.ends();
    if (open.size() > old_ends.size()) return fail(changed, next.handle_of(open.back()));
    std::map<NodeKey, NodeKey> partners;  // By the new graph's key.
    std::set<NodeKey> taken;
    for (std::size_t i = 0; i < open.size(); ++i) {
      partners[open[i]] = old_ends[i];
      taken.insert(old_ends[i]);
    }
    for (std::size_t done = 0; done < open.size(); ++done) {
      const Node& node = next.nodes.at(open[done]);
      Node& partner = old.nodes.at(partners.at(open[done]));
      cudaGraphNode_t handle = next.handle_of(open[done]);
      if (node.after.size() != partner.after.size()) return fail(changed, handle);
      for (std::size_t i = 0; i < node.after.size(); ++i) {
        const auto [known, is_new] = partners.try_emplace(node.after[i], partner.after[i]);
        if (is_new ? !taken.insert(known->second).second : known->second != partner.after[i]) {
          return fail(changed, handle, next.handle_of(node.after[i]));
        }
        if (is_new) open.push_back(node.after[i]);
      }
      if (!pair_nodes(partner, node, handle)) return false;
    }
    return open.size() == next.nodes.size() || fail(changed, nullptr);
  }

  bool pair_nodes(Node& old, const Node& next, cudaGraphNode_t handle) {
    const cudaGraphExecUpdateResult result = obstacle_to(old.work, next.work);
    if (result != cudaGraphExecUpdateSuccess) return fail(result, handle);
    if (uses_priorities_ && old.priority != next.priority)
      return fail(cudaGraphExecUpdateErrorAttributesChanged, handle);
    if (old.bodies.size() != next.bodies.size()) {
      return fail(cudaGraphExecUpdateErrorParametersChanged, handle);
    }
    for (std::size_t i = 0; i < old.bodies.size(); ++i) {
      if (!pair_graphs(graph_at(old.bodies[i]), graph_at(next.bodies[i]))) return false;
    }
    pairs_.emplace_back(&old, &next);
    return true;
  }

  bool uses_priorities_;
  std::vector<std::pair<Node*, const Node*>> pairs_;
  cudaGraphExecUpdateResultInfo info_{};
};

cudaGraphExecUpdateResultInfo update_graph(Call& call, Executable& executable, cudaGraph_t own,
                                           const Graph& next) {
  const cudaGraphExecUpdateResultInfo info =
      Pairing(graph_at(own), next, executable.uses_priorities()).apply();
  if (info.result != cudaGraphExecUpdateSuccess) return info;
  executable.plan = nullptr;
  call.pay(machine().call.other + machine().call.graph_update * next.size());
  return info;
}

/// The copy of a node in `graph` or a graph inside it; null if there is none.
Node* copy_within(Graph& graph, cudaGraphNode_t original) {
  if (Node* const found = graph.copy_of(original)) return found;
  for (auto& [key, node] : graph.nodes) {
    for (cudaGraph_t body : node.bodies) {
      if (Node* const found = copy_within(graph_at(body), original)) return found;
    }
  }
  return nullptr;
}

Node& own_node(const Executable& executable, cudaGraphNode_t original) {
  Node* const node = copy_within(graph_at(executable.graph), original);
  require(node != nullptr, "the node is not of the graph that was instantiated");
  return *node;
}

bool has_rows(const NodeWork& work) {
  const auto* const copy = std::get_if<CopyTask>(&work.task);
  return copy != nullptr && copy->to.height > 1;
}

void update_node(Call& call, cudaGraphExec_t handle, cudaGraphNode_t original,
                 const cudaGraphNodeParams& params) {
  call.use_device();
  Executable& executable = executable_at(handle);
  Node& node = own_node(executable, original);
  require(node.work.type == params.type, "the node is of another type");
  if (params.type == cudaGraphNodeTypeGraph) {
    const Graph& child = graph_at(params.graph.graph);
    return require(update_graph(call, executable, node.bodies.front(), child).result ==
                       cudaGraphExecUpdateSuccess,
                   "the child graph differs in more than its nodes' parameters");
  }
  NodeWork work = work_after(node.work, call, params);
  require(!has_rows(node.work) && !has_rows(work), "only a copy of one row can be changed here");
  require(obstacle_to(node.work, work) == cudaGraphExecUpdateSuccess ||
              is_redirected_copy(node.work, work),
          "an update cannot change a node's device, its kind of memory, or a memset's rows");
  adopt_work(call, work);
  node.work = std::move(work);
  executable.plan = nullptr;
  call.pay(machine().call.graph_set_node);
}

bool& enabled_flag(Call& call, cudaGraphExec_t executable, cudaGraphNode_t original) {
  call.use_device();
  Node& node = own_node(executable_at(executable), original);
  require(node.work.type <= cudaGraphNodeTypeMemset,
          "only kernels, copies and memsets can be disabled");
  return node.enabled;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return api(__func__, [&](Call& call) {
    output(info) = {cudaGraphExecUpdateError};
    call.use_device();
    Executable& executable = executable_at(handle);
    *info = update_graph(call, executable, executable.graph, graph_at(graph));
    call.count_as_probe();  // The usual answer to a refusal is to instantiate again.
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* params) {
  return api(__func__, [&](Call& call) { update_node(call, executable, node, output(params)); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* params) {
  return api(__func__,
             [&](Call& call) { update_node(call, executable, node, params_of(output(params))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* params) {
  return api(__func__,
             [&](Call& call) { update_node(call, executable, node, params_of(output(params))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* params) {
  return api(__func__,
             [&](Call& call) { update_node(call, executable, node, params_of(output(params))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* params) {
  return api(__func__,
             [&](Call& call) { update_node(call, executable, node, params_of(output(params))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    update_node(call, executable, node, params_of(to, from, bytes, kind));
  });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    update_node(call, executable, node, params_of(cudaGraphNodeTypeEventRecord, event));
  });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    update_node(call, executable, node, params_of(cudaGraphNodeTypeWaitEvent, event));
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return api(__func__, [&](Call& call) { update_node(call, executable, node, params_of(child)); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return api(__func__, [&](Call& call) {
    enabled_flag(call, executable, node) = is_enabled != 0;
    executable_at(executable).plan = nullptr;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return api(__func__, [&](Call& call) {
    output(is_enabled) = enabled_flag(call, executable, node) ? 1 : 0;
  });
}

}  // extern "C"

}  // namespace streams::sim
