/// @file
/// Who is running, and whose code: what the trace and the scheduler both need to know.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <cstdint>
#include <optional>

#include "model/agenda.hpp"
#include "settings.hpp"
#include "sim/hooks.hpp"
#include "tracing/ticks.hpp"

namespace streams::sim {

/// What a thread is for.
enum class Role : std::uint8_t {
  Program,       ///< Started by the program, or its main thread.
  Helper,        ///< Runs the program's OpenMP regions.
  Functions,     ///< Runs its host functions.
  KernelRunner,  ///< Runs blocks of kernels. It is no part of the simulated host.
};

/// A real thread that runs only when the Scheduler gives it the turn.
struct Thread {
  trace::ThreadId id{};
  Role role = Role::Program;
  Time clock{};     ///< Its own time. It may run ahead of Scheduler::now() until it catches up.
  Time cpu_time{};  ///< The part of that spent working or spinning.
  bool finished = false;
  int program_calls = 0;  ///< Host functions and OpenMP regions that it is in the middle of.

  sem_t turn{};
  std::uint64_t sleeps = 0;         ///< Tells this sleep's timers from those of earlier ones.
  const void* parked_on = nullptr;  ///< Null once it has been woken.
  pthread_t handle{};
  std::uintptr_t stack_bottom = 0;  ///< Of the program's frames, when it last entered the runtime.
  SeenValues seen;

  /// @name For the report of a deadlock
  /// @{
  const char* waiting_for = nullptr;       ///< While it is parked, or polls.
  std::optional<Stack> waiting_at;         ///< Unless that is in a call.
  std::optional<trace::CallId> in_call;    ///< The call that it waits in.
  std::optional<trace::CallId> work;       ///< The host function or kernel that it runs.
  std::optional<std::uint32_t> work_node;  ///< Which of that call's.
  std::uint64_t idle_polls = 0;            ///< In a row, that all had the same answer.
  /// @}
};

/// The calling thread; null in one that the simulator did not start.
inline thread_local Thread* this_thread = nullptr;

/// Where the run stands. Only the Scheduler changes it.
struct Progress {
  model::Agenda agenda;                   ///< The clock, and the events of the timing model.
  bool multithreaded = false;             ///< The simulated host has had a second thread.
  const Thread* ending_thread = nullptr;  ///< Once set, no other goes on with the program's code.
};

/// The process's.
[[nodiscard]] inline Progress& progress() {
  static auto* const instance = new Progress;
  return *instance;
}

/// How deep the calling thread is in the simulator's own code.
inline thread_local int runtime_depth = 0;

/// Whether the caller is the program, on a thread that the simulator schedules.
[[nodiscard]] inline bool in_program() { return runtime_depth == 0 && this_thread != nullptr; }

/// The simulator's code, called by a hook. It may be in the middle of entering a RuntimeScope, so
/// it takes no account of time, and leaves the hooks' counts as they were.
class RuntimeMark {
 public:
  RuntimeMark() { ++runtime_depth; }
  ~RuntimeMark() {
    host_work = counted_;
    --runtime_depth;
  }
  RuntimeMark(const RuntimeMark&) = delete;
  RuntimeMark& operator=(const RuntimeMark&) = delete;

 private:
  HostWork counted_ = host_work;
};

}  // namespace streams::sim
