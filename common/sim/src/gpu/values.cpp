/// @file
/// Looks at a flag until it has its value, or writes one.
#include "gpu/values.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/kernel_runners.hpp"
#include "host/deadlock.hpp"
#include "memory/memory.hpp"
#include "memory/written.hpp"
#include "tracing/ticks.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// As a kernel that polls, it looks ever less often, and so overshoots by at most 0.4%.
void poll_for_value(const Work& work, const ValueTask& task) {
  constexpr Time shortest_pause{200};
  constexpr int looks_per_wait = 256;
  constexpr std::chrono::minutes longest_wait{10};
  const auto has_arrived = [&] {
    std::uint64_t value = 0;
    if (memory().find(task.flag.run().begin) == nullptr) return false;
    std::memcpy(&value, task.flag.address, task.flag.width);
    return task.condition(value);
  };
  note_value_poll(true);
  while (!has_arrived()) {
    const Time so_far = scheduler().now() - work.start;
    if (so_far > longest_wait) stop_in_deadlock();
    scheduler().sleep_until(scheduler().now() + std::max(shortest_pause, so_far / looks_per_wait));
  }
  note_value_poll(false);
}

void run_value_task(Work& work) {
  const ValueTask& task = std::get<ValueTask>(work.task);
  const Run flag = task.flag.run();
  trace::Operation operation = operation_of(work, trace::OperationKind::ValueWait);
  trace::Access access{flag.begin, flag.bytes};
  access.synchronizing = true;
  if (task.condition) {
    poll_for_value(work, task);
    run_order.any_look = true;
  } else {
    scheduler().sleep_until(work.start + ticks(machine().latency.event));
    if (memory().find(flag.begin) != nullptr)
      std::memcpy(task.flag.address, &task.value, flag.bytes);
    mark_written(flag);
    operation.kind = trace::OperationKind::Memset;
    operation.name = "write of a value";
    access.mode = trace::AccessMode::Write;
    access.manner = trace::Manner::Store;
  }
  access.tick = run_order.begin(&work);
  operation.time.end = scheduler().now();
  operation.transfer = task.transfer;
  operation.accesses = {access};
  record(operation);
  timing_model().has_returned(work, scheduler().now());
}

}  // namespace

void start_value_task(Work& work) {
  run_on_device(work, [&work] { run_value_task(work); });
}

}  // namespace streams::sim
