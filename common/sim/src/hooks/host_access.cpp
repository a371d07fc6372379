/// @file
/// What happens when host code touches memory that is watched, or uses a flag.
#include <driver_types.h>

#include "gpu/work.hpp"
#include "host/deadlock.hpp"
#include "host/runtime_scope.hpp"
#include "memory/managed.hpp"
#include "memory/memory.hpp"
#include "sim/hooks.hpp"
#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"
#include "tracing/stacks.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

[[noreturn]] void stop_bad_access(std::uintptr_t address, Mode mode, Stack stack) {
  constexpr std::array kinds{"device", "pinned", "managed"};
  const std::string deed = std::string(is_write(mode) ? "wrote " : "read ") +
                           kinds.at(static_cast<std::size_t>(arena_of(address))) + " memory";
  trace::Fault fault{trace::FaultKind::DevicePointer};
  std::string what = deed + " at " + hex(address) + ", which lies outside every allocation";
  fault.related = memory().who_freed(address);
  if (fault.related) {
    fault.kind = trace::FaultKind::Freed;
    what = deed + " at " + hex(address) + ", which has been freed";
  } else if (const Block* const block = memory().find(address)) {
    what = deed + ", at offset " + std::to_string(address - block->address) + " of " +
           describe(*block) + "; only kernels and cudaMemcpy can use a device pointer";
  }
  fault.detail = fault.related ? deed : what;
  if (tracer() != nullptr) fault.site = tracer()->site(stack);
  record(fault);
  std::string place;
  std::vector<const void*> callers = addresses_of(stack);
  constexpr std::size_t deepest = 24;  // With no trace, `stack` ends in whatever library it was.
  for (const support::StackSlot& slot : support::walk_stack(__builtin_frame_address(0), deepest)) {
    callers.push_back(reinterpret_cast<const void*>(slot.address));
  }
  for (const void* caller : callers) {
    if (place.empty()) place = source_line(caller);
  }
  fatal((place.empty() ? "" : place + ": ") + "the host " + what);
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

void touch_piece(Window piece, Mode mode, Stack stack) {
  const Arena arena = arena_of(piece.begin);
  if (arena == Arena::Device) stop_bad_access(piece.begin, mode, stack);
  if (arena != Arena::None && memory().find(piece.begin) == nullptr &&
      (!is_mapped(piece) || memory().who_freed(piece.begin))) {
    stop_bad_access(piece.begin, mode, stack);
  }
  if (arena == Arena::Managed) fault_pages_to_host(piece);
  if (tracer() == nullptr) return;
  std::size_t known_bytes = 0;
  memory().for_each_in(piece, [&](const Block& /*block*/, Window part) {
    known_bytes += part.bytes;
    note_access({part.begin, part.bytes}, mode, stack, false);
  });
  if (arena == Arena::None && known_bytes < piece.bytes) {
    note_access({piece.begin, piece.bytes}, mode, stack, true);
  }
}

}  // namespace

void host_access(const Run& run, Mode mode, Stack stack) {
  if (!in_program() || run.bytes == 0) return;
  const RuntimeMark mark;
  const Window hull = run.hull();
  if (hull.bytes > UINTPTR_MAX - hull.begin) return;  // A wild pointer, which ends in a crash.
  const Block* const block = run.count > 1 ? memory().find(hull.begin) : nullptr;
  const bool is_pinned = block != nullptr && block->kind() == trace::MemoryKind::Pinned &&
                         hull.begin + hull.bytes <= block->address + block->bytes;
  if (is_pinned || (arena_of(hull.begin) == Arena::None && !memory().overlaps(hull))) {
    return note_access(run, mode, stack, !is_pinned);
  }
  for (std::size_t i = 0; i < run.count; ++i) {
    touch_piece({run.begin + (i * run.step), run.bytes}, mode, stack);
  }
}

Window block_around(std::uintptr_t address) {
  if (arena_of(address) == Arena::None || !in_program()) return {};
  const Block* const block = memory().find(address);
  return block != nullptr ? Window{block->address, block->bytes} : Window{};
}

void host_shared_access(Window bytes, Mode mode, bool is_watched, const void* caller) {
  if (!in_program()) return;
  ++host_work.accesses;
  Thread& self = *this_thread;
  const bool is_repeat = !is_write(mode) && arena_of(bytes.begin) != Arena::Device &&
                         self.seen.is_repeat(bytes.begin, bytes.bytes);
  if (is_watched && !is_repeat) host_access({bytes.begin, bytes.bytes}, mode, stack_from(caller));
  const RuntimeMark mark;
  const auto* const object = reinterpret_cast<const void*>(bytes.begin);
  is_write(mode) ? note_release(object) : note_acquire(object);
  if (is_write(mode)) self.seen.forget();
  if (!is_repeat) {
    self.idle_polls = 0;
  } else if (has_unfinished_work() || arena_of(bytes.begin) != Arena::None) {
    note_idle_poll("a flag", has_unfinished_work(), caller);
  }
}

}  // namespace streams::sim
