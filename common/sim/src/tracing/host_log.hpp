/// @file
/// Puts into the trace what host threads do between calls: accesses, locks and signals.
/// Nothing here does anything unless there is a trace.
#pragma once

#include <optional>

#include "sim/hooks.hpp"
#include "trace/basics.hpp"
#include "tracing/access_set.hpp"

namespace streams::sim {

/// The host function that a thread is running.
struct RunningHostFunction {
  trace::CallId call{};
  Window own_stack;  ///< Left out: the next host function reuses it, and shares nothing by that.
  AccessSet accesses;
};

/// Set while the calling thread runs a host function.
inline thread_local RunningHostFunction* running_host_function = nullptr;

/// The calling thread has touched memory. Those of one place in the code are gathered.
void note_access(const trace::Access& access, const void* caller);

/// The calling thread has entered a call; what was gathered came before it.
void note_call(trace::CallId call);

/// The calling thread starts a host function, which shares no past with the one before it.
void note_host_function_start();

/// The calling thread publishes its past to whoever acquires `object` later.
void note_release(const void* object);

/// The calling thread comes after all earlier releases of `object`.
void note_acquire(const void* object);

/// The calling thread uses an atomic or volatile variable. All of these count as one lock, which
/// can hide a race between threads but never invents one.
void note_atomic_access();

/// Writes the accesses that have been gathered.
void write_host_accesses();

/// Asks to hear of host accesses to `window`, which has been registered with CUDA.
void watch(Window window);

/// What the calling thread's hooks should watch, besides the arenas.
[[nodiscard]] Window window_to_watch();

}  // namespace streams::sim
