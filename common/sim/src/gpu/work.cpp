/// @file
/// Dependencies between work, and the delays along them.
#include "gpu/work.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "gpu/gpu.hpp"
#include "gpu/host_functions.hpp"
#include "gpu/transfers.hpp"
#include "host/scheduler.hpp"
#include "tracing/loans.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

std::unordered_map<trace::CallId, WorkPtr>& unfinished_calls() {
  static auto* const calls = new std::unordered_map<trace::CallId, WorkPtr>;
  return *calls;
}

std::map<std::pair<trace::CallId, std::uint32_t>, WorkPtr>& unfinished_nodes() {
  static auto* const nodes = new std::map<std::pair<trace::CallId, std::uint32_t>, WorkPtr>;
  return *nodes;
}

struct EngineOf {
  Engine operator()(const Marker& /*task*/) const { return Engine::None; }
  Engine operator()(const KernelTask& /*task*/) const { return Engine::Compute; }
  Engine operator()(const CopyTask& task) const { return task.route.engine; }
  Engine operator()(const FillTask& task) const { return task.route.engine; }
  Engine operator()(const PrefetchTask& /*task*/) const { return Engine::Migration; }
  Engine operator()(const HostTask& /*task*/) const { return Engine::Host; }
};

Time handover_delay(const Work& from, const Work& to) {
  const profile::Latency& latency = machine().latency;
  if (from.engine == Engine::None || std::holds_alternative<Marker>(to.task)) return {};
  if (from.engine != to.engine) return ticks(latency.cross_engine);
  if (to.engine != Engine::Compute) return {};  // Its own overhead covers the gap.
  return ticks(from.node && to.node ? latency.graph_edge : latency.same_engine);
}

void remove_obstacle(const WorkPtr& work) {
  if (--work->obstacles > 0) return;
  if (work->queue != nullptr) {
    work->queue->advance();
  } else {
    dispatch(work);
  }
}

void pass_marker(const WorkPtr& work) {
  const Marker& marker = std::get<Marker>(work->task);
  if (marker.action) marker.action();
  if (!marker.timestamp) return finish(work);
  scheduler().at(scheduler().now() + ticks(machine().latency.event), [work] { finish(work); });
}

void start(const WorkPtr& work) {
  work->time.start = scheduler().now();
  Gpu& device = gpu(work->device);
  if (std::holds_alternative<Marker>(work->task)) return pass_marker(work);
  if (std::holds_alternative<HostTask>(work->task)) return start_host_function(work);
  if (device.fault != cudaSuccess) return finish(work);
  if (std::holds_alternative<KernelTask>(work->task)) return device.multiprocessors.start(work);
  start_transfer(work);
}

}  // namespace

WorkPtr make_work(Task task, trace::CallId call, int device, int priority) {
  const Engine engine = std::visit(EngineOf{}, task);
  if (engine == Engine::Host) count_pending_functions(+1);
  return std::make_shared<Work>(
      Work{std::move(task), call, std::nullopt, device, priority, engine});
}

void add_dependency(const WorkPtr& work, Work& predecessor) {
  predecessor.dependents.push_back(work);
  ++work->obstacles;
}

void represent_call(const WorkPtr& work) { unfinished_calls().emplace(work->call, work); }

void represent_node(const WorkPtr& work) { unfinished_nodes()[{work->call, *work->node}] = work; }

WorkPtr unfinished_work(const trace::Edge& edge) {
  if (edge.node) {
    const auto found = unfinished_nodes().find({edge.from, *edge.node});
    return found == unfinished_nodes().end() ? nullptr : found->second;
  }
  const auto found = unfinished_calls().find(edge.from);
  return found == unfinished_calls().end() ? nullptr : found->second;
}

bool has_unfinished_work() { return !unfinished_calls().empty(); }

void release(const WorkPtr& work) {
  const profile::Latency& latency = machine().latency;
  const bool is_copy = std::holds_alternative<CopyTask>(work->task);
  const Time arrival = scheduler().now() + ticks(is_copy ? latency.submit_copy : latency.submit);
  work->earliest = std::max(work->earliest, arrival);
  remove_obstacle(work);
}

void dispatch(const WorkPtr& work) {
  scheduler().at(std::max(work->earliest, scheduler().now()) + seeded_delay(),
                 [work] { start(work); });
}

void finish(const WorkPtr& work) {
  const Time now = scheduler().now();
  work->finished = true;
  work->time.end = now;
  if (unfinished_work({work->call}) == work) unfinished_calls().erase(work->call);
  if (work->node) unfinished_nodes().erase({work->call, *work->node});
  if (std::holds_alternative<HostTask>(work->task)) count_pending_functions(-1);
  if (work->lane) gpu(work->device).connections.leave(*work->lane);
  for (const WorkPtr& dependent : std::exchange(work->dependents, {})) {
    dependent->earliest = std::max(dependent->earliest, now + handover_delay(*work, *dependent));
    if (std::holds_alternative<Marker>(dependent->task)) dependent->engine = work->engine;
    remove_obstacle(dependent);
  }
  scheduler().unpark(work.get(), Time());
}

void record_fault(const Work& work, trace::Fault fault, const void* instruction) {
  if (tracer() == nullptr) return;
  fault.call = work.call;
  fault.node = work.node;
  if (instruction != nullptr) fault.site = tracer()->site(stack_of(instruction));
  record(fault);
}

trace::Operation operation_of(const Work& work, trace::OperationKind kind) {
  trace::Operation operation{kind};
  operation.time = {work.time.start, scheduler().now()};
  operation.call = work.call;
  operation.node = work.node;
  if (work.queue != nullptr) operation.channel = work.queue->channel;
  return operation;
}

}  // namespace streams::sim
