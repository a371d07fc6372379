/// @file
/// Runs host functions.
#include "gpu/host_functions.hpp"

#include <utility>

#include "gpu/gpu.hpp"
#include "host/runtime_scope.hpp"
#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

bool host_functions_stopped = false;
Work* next_function = nullptr;

/// The one that is under way.
struct {
  const Work* work = nullptr;
  RunningHostFunction* function = nullptr;
} under_way;

void run_host_function(Work& work, Window stack) {
  const HostTask& task = std::get<HostTask>(work.task);
  Gpu& device = gpu(work.job.device);
  show_printed(device);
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

void* serve_host_functions() {
  const Window stack = own_stack();
  while (true) {
    while (next_function == nullptr)
      scheduler().park(static_cast<const void*>(&next_function), nullptr);
    Work& work = *std::exchange(next_function, nullptr);
    if (!host_functions_stopped) run_host_function(work, stack);
    timing_model().has_returned(work, scheduler().now());
  }
}

}  // namespace

void start_host_function(Work& work) {
  static bool has_thread = false;
  if (!std::exchange(has_thread, true)) {
    scheduler().spawn(Role::Functions, scheduler().now(), serve_host_functions);
  }
  next_function = &work;
  scheduler().unpark(static_cast<const void*>(&next_function), Time());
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

bool are_host_functions_stopped() { return host_functions_stopped; }

}  // namespace streams::sim
