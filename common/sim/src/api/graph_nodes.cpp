/// @file
/// Adding nodes to a graph, and reading and changing their parameters.
#include "api/capture.hpp"
#include "api/memory_nodes.hpp"
#include "api/node_work.hpp"

namespace streams::sim {
namespace {

cudaGraph_t embed(const Graph& parent, const cudaChildGraphNodeParams& params) {
  if (params.ownership != cudaGraphChildGraphOwnershipClone) refuse("moving a graph into another");
  const Graph& child = graph_at(params.graph);
  require(!child.is_unique(), "a graph with memory or conditional nodes cannot be a child",
          cudaErrorNotSupported);
  return clone_graph(child, parent.handle).handle;
}

/// The handle must have been made for this graph, or for one that holds it.
std::shared_ptr<Condition> condition_for(const Graph& graph, cudaGraphConditionalHandle handle) {
  for (const Graph* each = &graph; each != nullptr; each = context().graphs.find(each->parent)) {
    const auto found = each->conditions.find(handle);
    if (found != each->conditions.end()) return found->second;
  }
  throw Failure{cudaErrorInvalidValue, "the conditional handle was not created for this graph"};
}

void make_conditional(Node& node, const Graph& graph, const cudaConditionalNodeParams& params) {
  constexpr unsigned most_cases = 1U << 16U;
  const std::array most_bodies{2U, 1U, most_cases};
  require(static_cast<unsigned>(params.type) < most_bodies.size());
  if (params.type == cudaGraphCondTypeSwitch && params.size > most_cases)
    refuse("more than 65536 cases");
  require(params.size > 0 && params.size <= most_bodies.at(params.type),
          "an if node has 1 or 2 bodies, a while node 1, and a switch node at least 1");
  node.work.condition = condition_for(graph, params.handle);
  require(!node.work.condition->type, "the conditional handle already has a node");
  node.work.condition->type = params.type;
  while (node.bodies.size() < params.size) node.bodies.push_back(make_graph(graph.handle).handle);
}

/// @returns the parameters, with their outputs filled in.
cudaGraphNodeParams add_node(Call& call, cudaGraphNode_t& handle, cudaGraph_t graph_handle,
                             const Predecessors& after, cudaGraphNodeParams params) {
  call.use_device();
  Graph& graph = graph_at(graph_handle);
  Node node{{params.type}, graph.keys_of(after)};
  node.work.device = current_device;
  if (params.type == cudaGraphNodeTypeGraph) {
    node.bodies = {embed(graph, params.graph)};
  } else if (params.type == cudaGraphNodeTypeConditional) {
    make_conditional(node, graph, params.conditional);
  } else if (params.type == cudaGraphNodeTypeMemAlloc) {
    node.work = allocation_work(call, params.alloc);
    params.alloc.dptr = node.work.memory->pointer();
  } else if (params.type == cudaGraphNodeTypeMemFree) {
    node.work = free_work(call, params.free.dptr, graph_handle);
  } else {
    node.work = work_of(call, params);
  }
  adopt_work(call, node.work);
  handle = graph.add(std::move(node));
  if (params.type == cudaGraphNodeTypeConditional) {
    params.conditional.phGraph_out = node_at(handle).bodies.data();
  }
  call.pay(machine().call.capture);
  return params;
}

void set_node(Call& call, cudaGraphNode_t handle, const cudaGraphNodeParams& params) {
  call.use_device();
  Node& node = node_at(handle, params.type);
  if (params.type == cudaGraphNodeTypeGraph) {
    cudaGraph_t child = embed(graph_holding(handle), params.graph);
    return destroy_graph(std::exchange(node.bodies.front(), child));
  }
  node.work = work_after(node.work, call, params);
  adopt_work(call, node.work);
  call.pay(machine().call.capture);
}

cudaGraphNodeParams params_at(cudaGraphNode_t node, cudaGraphNodeType type) {
  return params_of(node_at(node, type).work);
}

void create_condition(Call& call, cudaGraphConditionalHandle& handle, Graph& graph,
                      std::optional<unsigned> at_launch) {
  const auto condition = std::make_shared<Condition>(
      Condition{reserve_graph_memory(call, sizeof(unsigned), current_device, {}), at_launch});
  condition->set(0);
  handle = condition->memory->bytes.begin;
  graph.conditions[handle] = condition;
  call.pay(machine().call.other);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned value, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    require(flags <= cudaGraphCondAssignDefault);
    create_condition(call, output(handle), graph_at(graph),
                     flags != 0 ? std::optional(value) : std::nullopt);
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count,
                             cudaGraphNodeParams* params) {
  return api(__func__, [&](Call& call) {
    output(params) = add_node(call, output(node), graph, {after, count, edges}, output(params));
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* params) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, params_of(output(params)));
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* params) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, params_of(output(params)));
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* params) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, params_of(output(params)));
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* params) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, params_of(output(params)));
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, params_of(to, from, bytes, kind));
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, {cudaGraphNodeTypeEmpty});
  });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count}, params_of(child));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count},
             params_of(cudaGraphNodeTypeEventRecord, event));
  });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    add_node(call, output(node), graph, {after, count},
             params_of(cudaGraphNodeTypeWaitEvent, event));
  });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* params) {
  return api(__func__, [&](Call& call) {
    cudaGraphNodeParams all{cudaGraphNodeTypeMemAlloc};
    all.alloc = output(params);
    params->dptr = add_node(call, output(node), graph, {after, count}, all).alloc.dptr;
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return api(__func__, [&](Call& call) {
    cudaGraphNodeParams all{cudaGraphNodeTypeMemFree};
    all.free = {pointer};
    add_node(call, output(node), graph, {after, count}, all);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return graph_question(__func__, [&] { output(type) = node_at(node).work.type; });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* params) {
  return graph_question(__func__,
                        [&] { output(params) = params_at(node, cudaGraphNodeTypeKernel).kernel; });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* params) {
  return graph_question(__func__, [&] {
    output(params) = params_at(node, cudaGraphNodeTypeMemcpy).memcpy.copyParams;
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* params) {
  return graph_question(__func__,
                        [&] { output(params) = params_at(node, cudaGraphNodeTypeMemset).memset; });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* params) {
  return graph_question(__func__,
                        [&] { output(params) = params_at(node, cudaGraphNodeTypeHost).host; });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* params) {
  return graph_question(__func__,
                        [&] { output(params) = params_at(node, cudaGraphNodeTypeMemAlloc).alloc; });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return graph_question(__func__, [&] {
    output(static_cast<void**>(pointer)) = params_at(node, cudaGraphNodeTypeMemFree).free.dptr;
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return graph_question(
      __func__, [&] { output(child) = node_at(node, cudaGraphNodeTypeGraph).bodies.front(); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return graph_question(
      __func__, [&] { output(event) = node_at(node, cudaGraphNodeTypeEventRecord).work.event; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return graph_question(
      __func__, [&] { output(event) = node_at(node, cudaGraphNodeTypeWaitEvent).work.event; });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* params) {
  return api(__func__, [&](Call& call) { set_node(call, node, output(params)); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* params) {
  return api(__func__, [&](Call& call) { set_node(call, node, params_of(output(params))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* params) {
  return api(__func__, [&](Call& call) { set_node(call, node, params_of(output(params))); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* params) {
  return api(__func__, [&](Call& call) { set_node(call, node, params_of(output(params))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* params) {
  return api(__func__, [&](Call& call) { set_node(call, node, params_of(output(params))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) { set_node(call, node, params_of(to, from, bytes, kind)); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    set_node(call, node, params_of(cudaGraphNodeTypeEventRecord, event));
  });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    set_node(call, node, params_of(cudaGraphNodeTypeWaitEvent, event));
  });
}

}  // extern "C"

}  // namespace streams::sim
