/// @file
/// Describes tasks to the timing model, and does them when it says so.
#include "gpu/work.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "gpu/gpu.hpp"
#include "gpu/host_functions.hpp"
#include "gpu/kernels.hpp"
#include "gpu/transfers.hpp"
#include "gpu/values.hpp"
#include "host/scheduler.hpp"
#include "memory/managed.hpp"
#include "support/text.hpp"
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

struct JobOf {
  model::Job& job;

  void operator()(const Marker& task) const {
    job.kind = task.timestamp ? model::Kind::Timestamp : model::Kind::Marker;
  }
  void operator()(const KernelTask& task) const {
    const dim3 grid = task.launch.grid;
    job.kind = model::Kind::Kernel;
    job.priority = task.priority.value_or(job.priority);
    job.amount = std::uint64_t{grid.x} * grid.y * grid.z;
    job.is_cooperative = task.launch.is_cooperative;
    job.blocks_per_multiprocessor = task.blocks_per_multiprocessor;
    job.partition = {task.partition.number, task.partition.multiprocessors};
  }
  void operator()(const CopyTask& task) const {
    transfer(model::Kind::Copy, task.route, task.transfer.bytes);
    job.continues_batch = task.continues_batch;
  }
  void operator()(const FillTask& task) const {
    transfer(model::Kind::Fill, task.route, task.transfer.bytes);
  }
  void operator()(const PrefetchTask& task) const {
    const bool to_host = task.destination == cudaCpuDeviceId;
    const int device = to_host ? job.device : task.destination;
    transfer(model::Kind::Fill, model::prefetch_route(machine(), device, to_host), 0);
  }
  void operator()(const HostTask& /*task*/) const { job.kind = model::Kind::HostFunction; }
  void operator()(const ValueTask& /*task*/) const { job.kind = model::Kind::ValueWait; }

  void transfer(model::Kind kind, const model::Route& route, std::uint64_t bytes) const {
    job.kind = kind;
    job.route = route;
    job.amount = bytes;
  }
};

class Executor final : public model::Driver {
  static Work& own(model::Work& work) { return static_cast<Work&>(work); }

  bool skips(const model::Work& work) override {
    const auto* const function = std::get_if<HostTask>(&static_cast<const Work&>(work).task);
    const bool is_broken = gpu(work.job.device).fault != cudaSuccess;
    if (function == nullptr) return is_broken;
    return are_host_functions_stopped() || (is_broken && !function->runs_after_error);
  }

  Time delay() override { return seeded_delay(); }

  void on_start(model::Work& work) override {
    const Task& task = own(work).task;
    if (const auto* marker = std::get_if<Marker>(&task); marker != nullptr && marker->action) {
      marker->action();
    } else if (const auto* prefetch = std::get_if<PrefetchTask>(&task)) {
      work.job.amount = migrate(prefetch->window, prefetch->destination);
    }
  }

  void on_flow(model::Work& work) override { begin_transfer(own(work)); }
  void run_wave(model::Wave& wave) override { start_wave(own(*wave.kernel), wave); }
  void run_function(model::Work& work) override {
    (work.job.kind == model::Kind::ValueWait ? start_value_task : start_host_function)(own(work));
  }

  void on_end(model::Work& ended) override {
    const WorkPtr work = std::move(own(ended).self);
    const model::Kind kind = work->job.kind;
    if (kind == model::Kind::HostFunction) count_pending_functions(-1);
    if (!work->skipped && kind == model::Kind::Kernel) end_kernel(*work);
    if (!work->skipped && (kind == model::Kind::Copy || kind == model::Kind::Fill)) {
      end_transfer(*work);
    }
    if (work->secondary != nullptr) own(*work->secondary).primary_end = work->end;
    if (unfinished_work({work->call}) == work) unfinished_calls().erase(work->call);
    if (work->node) unfinished_nodes().erase({work->call, *work->node});
    scheduler().unpark(work.get(), Time());
  }
};

}  // namespace

model::Machine& timing_model() {
  static auto* const instance =
      new model::Machine(machine(), connection_count(), progress().agenda, *new Executor);
  return *instance;
}

std::size_t connection_count() {
  static const std::size_t count = []() -> std::size_t {
    const auto text = environment("CUDA_DEVICE_MAX_CONNECTIONS");
    const std::uint64_t wanted = support::whole_number(text.value_or("")).value_or(0);
    if (wanted > 0) return std::min<std::uint64_t>(wanted, model::most_connections);
    if (text) report("CUDA_DEVICE_MAX_CONNECTIONS is not a number from 1 to 32, so it is ignored");
    return machine().device.connections;
  }();
  return count;
}

WorkPtr make_work(Task task, trace::CallId call, int device, int priority,
                  std::shared_ptr<model::Stream> lane) {
  const auto work = std::make_shared<Work>();
  work->job.device = device;
  work->job.priority = priority;
  std::visit(JobOf{work->job}, task);
  if (work->job.kind == model::Kind::HostFunction) count_pending_functions(+1);
  work->order = trace::index(call);
  work->task = std::move(task);
  work->call = call;
  work->self = work;
  work->lane = std::move(lane);
  timing_model().issue(*work, work->lane.get());
  return work;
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

void record_fault(const Work& work, trace::Fault fault, const void* instruction) {
  if (tracer() == nullptr) return;
  fault.call = work.call;
  fault.node = work.node;
  if (instruction != nullptr) fault.site = tracer()->site(stack_of(instruction));
  record(fault);
}

trace::Operation operation_of(const Work& work, trace::OperationKind kind) {
  trace::Operation operation{kind};
  operation.time = {work.start, scheduler().now()};
  operation.call = work.call;
  operation.node = work.node;
  operation.channel = work.channel;
  return operation;
}

}  // namespace streams::sim
