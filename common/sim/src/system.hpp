/// @file
/// Reaching the C library's own version of a function that the simulator replaces.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>

namespace streams::sim {

/// The definition of `name` that the program would have used without the simulator.
template <auto* Replacement>
auto* system_function(const char* name) {
  // Not a static with an initialiser: its guard would call functions that are replaced.
  static std::atomic<void*> cached{nullptr};
  void* function = cached.load(std::memory_order_relaxed);
  if (function == nullptr) {
    function = dlsym(RTLD_NEXT, name);
    cached.store(function, std::memory_order_relaxed);
  }
  return reinterpret_cast<decltype(Replacement)>(function);
}

/// Named once: g++ 12 may define the template's variable twice, before and after the replacement.
inline auto* system_free() { return system_function<&::free>("free"); }

/// Makes the linker keep the replacements, which often only the C++ library refers to.
void link_replacement_threads();
/// @copydoc link_replacement_threads
void link_replacement_locks();
/// @copydoc link_replacement_threads
void link_replacement_clocks();
/// @copydoc link_replacement_threads
void link_replacement_free();
/// @copydoc link_replacement_threads
void link_replacement_exits();

}  // namespace streams::sim

/// The C library's own `name`.
#define STREAMS_SYSTEM(name) (::streams::sim::system_function<&::name>(#name))
