/// @file
/// Instantiating and launching graphs.
#include "api/capture.hpp"
#include "api/graph_plan.hpp"
#include "api/memory_nodes.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// Declares the plan to the ordering rules and the trace, as the graph's latest version.
trace::Graph declare_version(Executable& executable) {
  executable.version = static_cast<trace::GraphId>(context().next_graph++);
  trace::Graph declaration{executable.version, {}, executable.original};
  if (!executable.original) executable.original = executable.version;
  for (const PlannedNode& node : executable.plan->nodes) declaration.nodes.push_back(node.declared);
  record(declaration);
  context().ordering.add(declaration);
  return declaration;
}

void instantiate(Call& call, cudaGraphExec_t& result, cudaGraph_t handle,
                 unsigned long long flags) {
  call.use_device();
  forbid_unsafe_call();
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) refuse("launches from device code");
  constexpr unsigned long long known =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
  require((flags & ~known) == 0);
  Graph& graph = graph_at(handle);
  require(!graph.is_unique() || context().executables.find(graph.executable) == nullptr,
          "a graph with memory or conditional nodes has one executable graph at a time",
          cudaErrorNotSupported);
  Executable executable{nullptr, flags};
  executable.plan = std::make_shared<const Plan>(plan_of(graph, executable.uses_priorities()));
  executable.graph = clone_graph(graph).handle;
  declare_version(executable);
  result = graph.executable = context().executables.add(std::move(executable));
  const std::size_t spilled = graph.size() - std::min(graph.size(), profile::cached_graph_nodes);
  call.pay(machine().call.graph_instantiate * graph.size() + machine().call.graph_spill * spilled);
}

/// What it takes to send the graph to the device; nothing after the first time.
profile::Duration upload(Executable& executable) {
  return machine().call.graph_upload *
         (std::exchange(executable.uploaded, true) ? 0 : graph_at(executable.graph).size());
}

void record_event_in(const PlannedNode& node, const WorkPtr& work) {
  represent_node(work);
  Event* const event = context().events.find(node.event);
  if (event == nullptr) return;
  event->record = work;
  event->point = {};
}

/// Brings the plan up to date. With conditional nodes, every launch is a version of its own, which
/// this returns.
std::optional<trace::Graph> prepare_launch(Executable& executable) {
  const bool has_changed = !executable.plan;
  if (has_changed)
    executable.plan = std::make_shared<const Plan>(
        plan_of(graph_at(executable.graph), executable.uses_priorities()));
  if (!executable.plan->conditions.empty()) return declare_version(executable);
  if (has_changed) declare_version(executable);
  return std::nullopt;
}

/// The nodes lie between two markers: the first takes the launch's place in the stream, and the
/// last stands for its end.
void launch_graph(Call& call, const Stream& stream, Executable& executable) {
  std::optional<trace::Graph> own_version = prepare_launch(executable);
  const Plan& plan = *executable.plan;
  call.record.graph = executable.version;
  check_memory_nodes(plan, (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  const WorkPtr first = call.make_ordered_work(stream, Marker{}, nullptr);
  const WorkPtr last = make_work(Marker{}, first->call, stream.device, stream.priority);
  represent_call(last);
  apply_memory_nodes(plan, first->call);
  const std::vector<WorkPtr> works =
      issue_graph(executable.plan, std::move(own_version), *first, *last);
  for (const trace::NodeEdge& outer : call.commit().nodes_after) {
    if (const WorkPtr earlier = unfinished_work(outer.edge))
      model::Machine::follow(*works[outer.node], *earlier);
  }
  for (std::size_t i = 0; i < works.size(); ++i) {
    if (plan.nodes[i].declared.records) record_event_in(plan.nodes[i], works[i]);
    timing_model().release(*works[i]);
  }
  timing_model().release(*last);
  call.pay(machine().call.graph_launch + upload(executable));
  timing_model().release(*first);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api(__func__, [&](Call& call) { instantiate(call, output(executable), graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api(__func__, [&](Call& call) { instantiate(call, output(executable), graph, flags); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return graph_question(__func__, [&] { output(flags) = executable_at(executable).flags; });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    forbid_capture(call.stream(stream));
    call.pay(machine().call.other + upload(executable_at(executable)));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    Executable& graph = executable_at(executable);
    call.record.kind = trace::CallKind::GraphLaunch;
    forbid_capture(stream);
    launch_graph(call, stream, graph);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api(__func__, [&](Call& call) {
    forbid_unsafe_call();
    call.use_device();
    cudaGraph_t graph = executable_at(executable).graph;
    const std::size_t nodes = graph_at(graph).size();
    destroy_graph(graph);
    context().executables.erase(executable);
    call.pay(machine().call.other + machine().call.graph_destroy * nodes);
  });
}

}  // extern "C"

}  // namespace streams::sim
