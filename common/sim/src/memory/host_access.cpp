/// @file
/// What happens when host code touches memory that CUDA knows of.
#include <driver_types.h>

#include "host/runtime_scope.hpp"
#include "memory/managed.hpp"
#include "memory/memory.hpp"
#include "sim/hooks.hpp"
#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

[[noreturn]] void stop_bad_access(std::uintptr_t address, bool writes, const void* caller) {
  const std::string place = source_line(caller);
  const std::string what =
      (place.empty() ? "" : place + ": ") + "the host " + (writes ? "wrote" : "read");
  const Block* const block = memory().find(address);
  if (block != nullptr) {
    fatal(what + " device memory, at offset " + std::to_string(address - block->address) + " of " +
          describe(*block) + "; only kernels and cudaMemcpy can use a device pointer");
  }
  constexpr std::array kinds{"device", "pinned", "managed"};
  fatal(what + " " + kinds.at(static_cast<std::size_t>(arena_of(address))) + " memory at " +
        hex(address) + ", which has been freed or lies outside every allocation");
}

/// As on a real host, an access is survived if it shares a page with some allocation.
bool is_mapped(Window window) {
  const std::uintptr_t page = window.begin / system_page_bytes * system_page_bytes;
  return memory().overlaps({page, std::max(system_page_bytes, window.begin + window.bytes - page)});
}

void fault_pages_to_host(Window window) {
  const std::uint64_t bytes = migrate(window, cudaCpuDeviceId);
  if (bytes == 0) return;
  const Time start = this_thread->clock;
  add_busy_time(ticks(machine().managed.fault_to_host.time_for(bytes)));
  record(trace::PageFaults{{start, this_thread->clock}, {}, {}, bytes, false});
}

void note_shared_parts(Window window, HostAccess manner, bool writes, const void* caller) {
  const auto note = [&](Window part) {
    trace::Access access{part.begin, part.bytes,
                         writes ? trace::AccessMode::Write : trace::AccessMode::Read};
    access.synchronizing =
        manner == HostAccess::SynchronizingRead || manner == HostAccess::SynchronizingWrite;
    note_access(access, caller);
  };
  if (running_host_function != nullptr) return note(window);
  memory().for_each_in(window, [&](const Block& /*block*/, Window part) { note(part); });
}

}  // namespace

void host_access(std::uintptr_t address, std::size_t bytes, HostAccess access, const void* caller) {
  if (!in_program() || bytes == 0) return;
  // Not a RuntimeScope: this is called while one is being entered.
  ++runtime_depth;
  const HostWork counted = host_work;
  const Window window{address, bytes};
  const bool writes = access == HostAccess::Write || access == HostAccess::SynchronizingWrite;
  const Arena arena = arena_of(address);
  if (arena == Arena::Device || (arena != Arena::None && !is_mapped(window))) {
    stop_bad_access(address, writes, caller);
  }
  if (arena == Arena::Managed) fault_pages_to_host(window);
  if (tracer() != nullptr) note_shared_parts(window, access, writes, caller);
  host_work = counted;
  --runtime_depth;
}

}  // namespace streams::sim
