/// @file
/// Runs host functions one at a time, in the order in which their turn came.
#include "gpu/host_functions.hpp"

#include <deque>

#include "gpu/gpu.hpp"
#include "host/runtime_scope.hpp"
#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

bool host_functions_stopped = false;

/// The one that is under way.
struct {
  const Work* work = nullptr;
  RunningHostFunction* function = nullptr;
} under_way;

void run_host_function(Work& work, Window stack) {
  const HostTask& task = std::get<HostTask>(work.task);
  Gpu& device = gpu(work.device);
  if (host_functions_stopped || (device.fault != cudaSuccess && !task.runs_after_error)) return;
  scheduler().sleep_until(scheduler().now() + ticks(machine().latency.host_function));
  show_printed(device);
  work.time.start = scheduler().now();
  RunningHostFunction running{work.call, stack};
  if (task.frame && task.frame->is_gone()) {
    running.gone_frame = task.frame->bytes();
    record_fault(work, {trace::FaultKind::OutOfScope,
                        "is given a local variable of a function that has returned by then"});
  }
  running_host_function = &running;
  under_way = {&work, &running};
  this_thread->work = work.call;
  this_thread->work_node = work.node;
  this_thread->seen.forget();
  note_host_function_start();
  {
    const ProgramScope program;
    task.function(device.fault);
  }
  write_host_accesses();
  running_host_function = nullptr;
  scheduler().catch_up();
  record_running_host_function();
}

void* serve_host_functions(std::deque<WorkPtr>& ready) {
  const Window stack = own_stack();
  while (true) {
    const Time idle_since = this_thread->clock;
    while (ready.empty()) scheduler().park(&ready, nullptr);
    // Left without work, the thread falls asleep, and has to be woken like a blocking sync.
    if (this_thread->clock - idle_since >= machine().host.cooling_time) {
      scheduler().sleep_until(this_thread->clock + ticks(machine().latency.wake_blocking));
    }
    const WorkPtr work = std::move(ready.front());
    ready.pop_front();
    run_host_function(*work, stack);
    finish(work);
  }
}

}  // namespace

void start_host_function(const WorkPtr& work) {
  static std::deque<WorkPtr>* const ready = [] {
    auto* const queue = new std::deque<WorkPtr>;
    scheduler().spawn(Role::Functions, scheduler().now(),
                      [queue] { return serve_host_functions(*queue); });
    return queue;
  }();
  if (host_functions_stopped) return finish(work);
  ready->push_back(work);
  scheduler().unpark(ready, Time());
}

void record_running_host_function() {
  const auto [work, function] = std::exchange(under_way, {});
  if (work == nullptr || tracer() == nullptr) return;
  trace::Operation operation = operation_of(*work, trace::OperationKind::HostFunction);
  operation.name = function_name(std::get<HostTask>(work->task).address);
  operation.accesses = std::move(function->accesses);
  record(operation);
}

void stop_host_functions() { host_functions_stopped = true; }

}  // namespace streams::sim
