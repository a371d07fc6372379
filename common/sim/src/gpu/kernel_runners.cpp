/// @file
/// A pool of threads, and what a running kernel may ask of the runtime.
#include "gpu/kernel_runners.hpp"

#include <utility>
#include <vector>

#include "gpu/gpu.hpp"
#include "host/deadlock.hpp"
#include "memory/memory.hpp"
#include "sim/hooks.hpp"

namespace streams::sim {
namespace {

struct Runner {
  std::function<void()> job;
  const Work* kernel = nullptr;
  Time start{};
};

thread_local const Runner* this_runner = nullptr;

std::vector<Runner*>& idle_runners() {
  static auto* const runners = new std::vector<Runner*>;
  return *runners;
}

void* serve_kernels(Runner runner) {
  this_runner = &runner;
  while (true) {
    this_thread->work = runner.kernel->call;
    this_thread->work_node = runner.kernel->node;
    std::exchange(runner.job, nullptr)();
    idle_runners().push_back(&runner);
    scheduler().park(&runner, nullptr);
  }
}

}  // namespace

void run_on_device(const Work& kernel, std::function<void()> job) {
  Runner next{std::move(job), &kernel, scheduler().now()};
  if (idle_runners().empty()) {
    scheduler().spawn(Role::KernelRunner, scheduler().now(), [next = std::move(next)]() mutable {
      return serve_kernels(std::move(next));
    });
    return;
  }
  Runner* const runner = idle_runners().back();
  idle_runners().pop_back();
  *runner = std::move(next);
  scheduler().unpark(runner, Time());
}

void kernel_wait_until(std::chrono::nanoseconds elapsed, const void* poll) {
  if (this_runner != nullptr && this_runner->start + elapsed > scheduler().now()) {
    note_kernel_poll(poll);
    scheduler().sleep_until(this_runner->start + elapsed);
    note_kernel_poll(nullptr);
  }
}

Absence absence_at(std::uintptr_t address) {
  if (visible_memory(address).window.bytes > 0) return Absence::Unallocated;  // It starts inside.
  if (memory().who_freed(address)) return Absence::Freed;
  return memory().find(address) != nullptr ? Absence::OtherDevice : Absence::Unallocated;
}

DeviceVisible visible_memory(std::uintptr_t address) {
  const Block* const block = memory().find(address);
  if (block == nullptr) return {};
  const int device = this_runner != nullptr ? this_runner->kernel->job.device : 0;
  const Window window{block->address, block->capacity};
  switch (block->origin) {
    case Origin::Pinned:
    case Origin::Registered:
      return {window, Arena::Pinned};
    case Origin::Managed:
      return {window, Arena::Managed};
    case Origin::Symbol:
      return {window, Arena::Device};
    default:
      return can_reach(device, *block) ? DeviceVisible{window, Arena::Device} : DeviceVisible{};
  }
}

}  // namespace streams::sim
