/// @file
/// Looking into, instantiating and launching captured graphs.
#include <algorithm>

#include "api/call.hpp"
#include "api/capture.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// A node's handle is its graph's handle and its index, side by side.
constexpr unsigned node_index_bits = 32;

Graph& graph_of(Graph* found) {
  require(found != nullptr);
  return *found;
}

void list_nodes(cudaGraph_t handle, bool roots_only, cudaGraphNode_t* nodes, size_t& count) {
  const Graph& graph = graph_of(context().graphs.find(handle));
  const std::size_t room = nodes == nullptr ? SIZE_MAX : count;
  if (nodes != nullptr) std::fill_n(nodes, room, nullptr);
  count = 0;
  for (std::size_t index = 0; index < graph.nodes.size() && count < room; ++index) {
    if (roots_only && !graph.nodes[index].after.empty()) continue;
    const std::uintptr_t node = reinterpret_cast<std::uintptr_t>(handle) << node_index_bits | index;
    if (nodes != nullptr) nodes[count] = reinterpret_cast<cudaGraphNode_t>(node);
    ++count;
  }
}

cudaGraphNodeType node_type(cudaGraphNode_t handle) {
  const auto bits = reinterpret_cast<std::uintptr_t>(handle);
  const Graph& graph =
      graph_of(context().graphs.find(reinterpret_cast<cudaGraph_t>(bits >> node_index_bits)));
  const auto index = static_cast<std::uint32_t>(bits);
  require(index < graph.nodes.size());
  if (graph.nodes[index].records) return cudaGraphNodeTypeEventRecord;
  if (graph.nodes[index].awaits) return cudaGraphNodeTypeWaitEvent;
  const Task& task = graph.nodes[index].task;
  if (std::holds_alternative<KernelTask>(task)) return cudaGraphNodeTypeKernel;
  if (std::holds_alternative<CopyTask>(task)) return cudaGraphNodeTypeMemcpy;
  if (std::holds_alternative<FillTask>(task)) return cudaGraphNodeTypeMemset;
  return std::holds_alternative<HostTask>(task) ? cudaGraphNodeTypeHost : cudaGraphNodeTypeEmpty;
}

void instantiate(Call& call, cudaGraphExec_t& result, cudaGraph_t handle,
                 unsigned long long flags) {
  call.use_device();
  forbid_unsafe_call();
  if (flags != 0) throw Failure{cudaErrorNotSupported, "the simulator supports no flags here"};
  Graph executable = graph_of(context().graphs.find(handle));
  executable.id = static_cast<trace::GraphId>(context().next_graph++);
  trace::Graph declaration{executable.id};
  for (const Node& node : executable.nodes) {
    declaration.nodes.push_back(
        {{node.after.begin(), node.after.end()}, {}, node.call, node.records, node.awaits});
    if (const auto* kernel = std::get_if<KernelTask>(&node.task)) {
      context().devices[node.device].kernels[kernel->launch.kernel].loaded = true;
    }
  }
  record(declaration);
  context().ordering.add(declaration);
  result = context().executables.add(std::move(executable));
  call.pay(machine().call.graph_instantiate * declaration.nodes.size());
}

/// What it takes to send the graph to the device; nothing after the first time.
profile::Duration upload(Graph& graph) {
  return machine().call.graph_upload *
         (std::exchange(graph.uploaded, true) ? 0 : graph.nodes.size());
}

template <typename Table, typename Handle>
void destroy(Call& call, Table& graphs, Handle handle) {
  call.use_device();
  const std::size_t nodes = graph_of(graphs.find(handle)).nodes.size();
  graphs.erase(handle);
  call.pay(machine().call.other + machine().call.graph_destroy * nodes);
}

void record_event_in(const Node& node, const WorkPtr& work) {
  represent_node(work);
  Event* const event = context().events.find(node.recorded_handle);
  if (event == nullptr) return;
  event->record = work;
  event->point = {};
}

/// The nodes lie between two markers: the first takes the launch's place in the stream, and the
/// last stands for its end. They need no connection, so only their own edges order them.
void launch_graph(Call& call, const Stream& stream, Graph& graph) {
  const WorkPtr first = call.make_ordered_work(stream, Marker{}, nullptr);
  const WorkPtr last = make_work(Marker{}, first->call, stream.device, stream.priority);
  const auto follow = [](const WorkPtr& work, const WorkPtr& earlier) {
    if (earlier) model::Machine::follow(*work, *earlier);
  };
  represent_call(last);
  follow(last, first);
  std::vector<WorkPtr> works;
  works.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    const WorkPtr& work =
        works.emplace_back(make_work(node.task, first->call, node.device, stream.priority));
    work->node = works.size() - 1;
    work->job.in_graph = true;
    if (node.after.empty()) follow(work, first);
    for (const std::uint32_t earlier : node.after) follow(work, works[earlier]);
    for (const trace::NodeEdge& outer : call.commit().nodes_after) {
      if (outer.node == work->node) follow(work, unfinished_work(outer.edge));
    }
    if (node.records) record_event_in(node, work);
    follow(last, work);
    timing_model().release(*work);
  }
  timing_model().release(*last);
  call.pay(machine().call.graph_launch + upload(graph));
  timing_model().release(*first);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(__func__, [&](Call&) { list_nodes(graph, false, nodes, output(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(__func__, [&](Call&) { list_nodes(graph, true, nodes, output(count)); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api(__func__, [&](Call&) { output(type) = node_type(node); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api(__func__, [&](Call& call) { instantiate(call, output(executable), graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api(__func__, [&](Call& call) { instantiate(call, output(executable), graph, flags); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    forbid_capture(call.stream(stream));
    call.pay(machine().call.other + upload(graph_of(context().executables.find(executable))));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    Graph& graph = graph_of(context().executables.find(executable));
    call.record.kind = trace::CallKind::GraphLaunch;
    call.record.graph = graph.id;
    forbid_capture(stream);
    launch_graph(call, stream, graph);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&](Call& call) { destroy(call, context().graphs, graph); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api(__func__, [&](Call& call) {
    forbid_unsafe_call();
    destroy(call, context().executables, executable);
  });
}

}  // extern "C"

}  // namespace streams::sim
