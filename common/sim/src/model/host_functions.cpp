/// @file
/// Runs host functions one at a time, in the order in which their turn came.
#include "model/host_functions.hpp"

#include <pthread.h>

#include <deque>

#include "host/runtime_scope.hpp"
#include "model/gpu.hpp"
#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

bool host_functions_stopped = false;

Window own_stack() {
  pthread_attr_t attributes;
  void* begin = nullptr;
  std::size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  pthread_attr_getstack(&attributes, &begin, &bytes);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(begin), bytes};
}

void run_host_function(Work& work, Window stack) {
  const HostTask& task = std::get<HostTask>(work.task);
  Gpu& device = gpu(work.device);
  if (host_functions_stopped || (device.fault != cudaSuccess && !task.runs_after_error)) return;
  scheduler().sleep_until(scheduler().now() + ticks(machine().latency.host_function));
  show_printed(device);
  work.time.start = scheduler().now();
  RunningHostFunction running{work.call, stack};
  running_host_function = &running;
  note_host_function_start();
  {
    const ProgramScope program;
    task.function(device.fault);
  }
  running_host_function = nullptr;
  scheduler().catch_up();
  if (tracer() == nullptr) return;
  trace::Operation operation = operation_of(work, trace::OperationKind::HostFunction);
  operation.name = function_name(task.address);
  operation.accesses = running.accesses.take();
  record(operation);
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
    scheduler().spawn(Role::Helper, scheduler().now(),
                      [queue] { return serve_host_functions(*queue); });
    return queue;
  }();
  if (host_functions_stopped) return finish(work);
  ready->push_back(work);
  scheduler().unpark(ready, Time());
}

void stop_host_functions() { host_functions_stopped = true; }

}  // namespace streams::sim
