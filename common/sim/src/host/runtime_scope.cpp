/// @file
/// Turns counted host work into time.
#include "host/runtime_scope.hpp"

#include <algorithm>
#include <utility>

#include "sim/hooks.hpp"
#include "sim/launch.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim {
namespace {

constexpr Time longest_lead = std::chrono::microseconds(20);
constexpr double operations_per_access = 4;
constexpr std::uint64_t small_copy_bytes = 64 * 1024;

/// How long the calling thread takes to move `bytes`, sharing the memory bus with the others.
Time bulk_time(std::uint64_t bytes) {
  static Time bus_free{};
  const profile::Host& host = machine().host;
  const Time alone = ticks(host.copy_bandwidth.time_for(bytes));
  if (bytes < small_copy_bytes) return alone;
  bus_free = std::max(bus_free, this_thread->clock) + ticks(host.memory_bandwidth.time_for(bytes));
  return std::max(alone, bus_free - this_thread->clock);
}

/// The same for bytes that the cache holds, which is never the slower.
Time cached_time(std::uint64_t bytes) {
  const profile::Host& host = machine().host;
  return ticks(
      std::min(host.cached_bandwidth.time_for(bytes), host.copy_bandwidth.time_for(bytes)));
}

}  // namespace

void enter_runtime() {
  if (!in_program()) {
    ++runtime_depth;
    return;
  }
  flush_host_accesses();
  ++runtime_depth;
  this_thread->stack_bottom = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const HostWork work = std::exchange(host_work, {});
  const double steps = work.accesses + take_host_operations() / operations_per_access;
  if (work.bulk_bytes > 0) add_busy_time(bulk_time(work.bulk_bytes));
  if (work.cached_bytes > 0) add_busy_time(cached_time(work.cached_bytes));
  add_busy_time(
      ticks(machine().host.access_time * steps + machine().host.copy_latency * work.copies));
}

void leave_runtime() {
  if (runtime_depth == 1 && this_thread != nullptr) {
    // The linker may have given the simulator the program's instrumented copy of a template.
    flush_host_accesses();
    host_work = {};
    static_cast<void>(take_host_operations());
    watched_window = window_to_watch();
  }
  --runtime_depth;
}

void add_busy_time(Time duration) {
  this_thread->clock += duration;
  this_thread->cpu_time += duration;
}

void spend(Time duration) {
  add_busy_time(duration);
  scheduler().catch_up();
}

void catch_up_if_far_ahead() {
  if (this_thread->clock - scheduler().now() > longest_lead) scheduler().catch_up();
}

Time wake_delay() { return ticks(machine().host.thread_wake) + seeded_delay(); }

void host_poll() {
  if (!in_program()) return;
  const RuntimeScope scope;
  add_busy_time(ticks(machine().host.poll_time));
  catch_up_if_far_ahead();
}

bool is_program_calling() { return in_program(); }

}  // namespace streams::sim
