/// @file
/// Replaces `free`, which `delete` calls too, for memory that is still registered with CUDA.
///
/// A GPU keeps such pages pinned, so a pending copy does no harm to the heap. The simulator keeps
/// the whole block for the same effect, and tells the trace.
#include <malloc.h>

#include <cstdlib>

#include "host/runtime_scope.hpp"
#include "host/system.hpp"
#include "memory/memory.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim {
namespace {

[[maybe_unused]] bool keep_if_registered(void* pointer, const void* caller) {
  const RuntimeScope scope;
  bool registered = false;
  const Window window{reinterpret_cast<std::uintptr_t>(pointer), malloc_usable_size(pointer)};
  memory().for_each_in(window, [&](const Block& /*block*/, Window part) {
    registered = true;
    note_access({part.begin, part.bytes, trace::AccessMode::Free}, caller);
  });
  return registered;
}

auto* system_free() { return STREAMS_SYSTEM(free); }

}  // namespace

// Finds the C library's `free` now: `dlsym` would call `free` itself if it had failed before.
void link_replacement_free() { static_cast<void>(system_free()); }

}  // namespace streams::sim

// AddressSanitizer calls `free` while it starts, and reports such a use after free by itself.
#ifndef __SANITIZE_ADDRESS__
// Weak, so that a program can bring its own allocator.
extern "C" [[gnu::weak]] void free(void* pointer) noexcept {
  namespace sim = streams::sim;
  const bool suspect = sim::in_program() && sim::registered_ranges > 0 && pointer != nullptr;
  if (suspect && sim::keep_if_registered(pointer, __builtin_return_address(0))) return;
  sim::system_free()(pointer);
}
#endif
