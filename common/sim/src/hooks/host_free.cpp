/// @file
/// Replaces `free`, which `delete` calls too, for memory that work in a stream may still use.
///
/// A GPU keeps registered pages pinned, so a pending copy does no harm to the heap. The simulator
/// keeps the whole block for the same effect, and tells the trace. It does so too with a block that
/// a graph or a host function uses, whose address would otherwise come to mean something else.
#include <malloc.h>

#include <cstdlib>

#include "host/runtime_scope.hpp"
#include "memory/memory.hpp"
#include "sim/launch.hpp"
#include "system.hpp"
#include "tracing/host_log.hpp"
#include "tracing/loans.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

[[maybe_unused]] bool keep_if_in_use(void* pointer, const void* caller) {
  const Window window{reinterpret_cast<std::uintptr_t>(pointer), malloc_usable_size(pointer)};
  flush_host_accesses();
  const RuntimeMark mark;
  if (any_objects) forget_objects_in(window);
  bool registered = false;
  memory().for_each_in(window, [&](const Block& /*block*/, Window part) {
    registered = true;
    note_access({part.begin, part.bytes}, Mode::Free, stack_from(caller), false);
  });
  if (registered || tracer() == nullptr) return registered;
  static_cast<void>(reads_download(window));
  if (!may_be_lent(window)) return false;
  note_access({window.begin, window.bytes}, Mode::Free, stack_from(caller), true);
  quarantine(window, running_host_function != nullptr);
  return true;
}

/// The C library would abort, or damage its heap.
[[maybe_unused, noreturn]] void stop_wrong_free(std::uintptr_t address, const void* caller) {
  flush_host_accesses();
  const RuntimeMark mark;
  const Block* const block = memory().find(address);
  trace::Fault fault{trace::FaultKind::WrongFree, "memory that CUDA has freed already"};
  if (block != nullptr) fault.detail = describe(*block);
  if (block != nullptr) fault.related = block->allocated_by;
  if (tracer() != nullptr) fault.site = tracer()->site(stack_from(caller));
  record(fault);
  fatal("free and delete cannot free " + fault.detail);
}

}  // namespace

// Finds the C library's `free` now: `dlsym` would call `free` itself if it had failed before.
void link_replacement_free() { static_cast<void>(system_free()); }

}  // namespace streams::sim

// AddressSanitizer calls `free` while it starts, and reports such a use after free by itself.
#ifndef __SANITIZE_ADDRESS__
// Weak, so that a program can bring its own allocator.
extern "C" [[gnu::weak]] void free(void* pointer) noexcept {
  namespace sim = streams::sim;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (sim::arena_of(address) != sim::Arena::None && sim::in_program()) {
    sim::stop_wrong_free(address, __builtin_return_address(0));
  }
  const bool suspect =
      sim::in_program() && pointer != nullptr &&
      (sim::registered_ranges > 0 || sim::any_objects || sim::watched_window.bytes > 0);
  if (suspect && sim::is_in_programs_code() &&
      sim::keep_if_in_use(pointer, __builtin_return_address(0))) {
    return;
  }
  sim::system_free()(pointer);
}
#endif
