/// @file
/// Threads that take turns in simulated time, with each other and with the model's events.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/agenda.hpp"
#include "settings.hpp"
#include "sim/hooks.hpp"
#include "trace/basics.hpp"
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

/// Runs the agenda's events and threads in order of time: within one instant events first, and then
/// first come first served. Whichever thread waits runs the events, so those must never wait.
class Scheduler {
 public:
  /// Makes the calling thread the only one. A forked child starts afresh with this.
  void adopt_only_thread();

  /// Starts `function` on a new thread whose clock begins at `start`.
  /// @returns the error of `pthread_create`.
  int spawn(Role role, Time start, std::function<void*()> function, pthread_t* handle = nullptr,
            const pthread_attr_t* attributes = nullptr);

  /// The time up to which everything has happened.
  [[nodiscard]] Time now() const { return agenda_.now(); }

  /// Where the model of the devices plans its events.
  [[nodiscard]] model::Agenda& agenda() { return agenda_; }

  /// Lets everything happen that is due before the calling thread's clock.
  void catch_up();

  /// Moves the calling thread's clock on to `time`, if that is later, and catches up.
  void sleep_until(Time time);

  /// Suspends the calling thread until `key` is unparked.
  /// @returns false if the deadline came first.
  bool park(const void* key, const char* waiting_for, std::optional<Time> deadline = std::nullopt);

  /// Wakes up to `count` threads that are parked on `key`, oldest first, after `delay`.
  /// @returns how many there were.
  std::size_t unpark(const void* key, Time delay, std::size_t count = SIZE_MAX);

  /// Ends the calling thread's part in the simulation, and wakes those parked on it.
  void retire();

  /// From now on, no thread but the calling one goes on with the program's host code.
  void begin_ending() { ending_thread_ = this_thread; }

  /// Whether that has been asked for.
  [[nodiscard]] bool is_ending() const { return ending_thread_ != nullptr; }

  /// The thread that has the turn. A signal handler may ask.
  [[nodiscard]] const Thread* running() const { return running_; }

  /// Whether all that is still to happen is the next poll of threads for which `polls` holds.
  [[nodiscard]] bool has_only(bool (*polls)(const Thread&)) const;

  /// Every thread that has ever been started, by id.
  [[nodiscard]] const std::deque<Thread>& threads() const { return threads_; }

  /// Whether the simulated host has ever had a second thread.
  [[nodiscard]] bool multithreaded() const { return multithreaded_; }

 private:
  struct Timer {
    Time time;
    std::uint64_t sequence;
    Thread* thread;       ///< To resume.
    std::uint64_t sleep;  ///< The value of Thread::sleeps that it is meant for.
  };

  static bool is_later(const Timer& a, const Timer& b);
  Thread& add_thread(Role role);
  void resume_at(Thread& thread, Time time);
  Thread& run_timers();
  void suspend();
  [[nodiscard]] bool may_resume(const Thread& thread) const;

  model::Agenda agenda_;
  std::uint64_t sequence_ = 0;
  std::vector<Timer> timers_;  ///< A heap.
  std::deque<Thread> threads_;
  std::unordered_map<const void*, std::vector<Thread*>> parked_;
  bool multithreaded_ = false;
  const Thread* volatile running_ = nullptr;
  const Thread* ending_thread_ = nullptr;
};

/// The process's scheduler.
[[nodiscard]] Scheduler& scheduler();

/// The calling thread's whole stack.
[[nodiscard]] Window own_stack();

/// Reports a fault that the program cannot survive, saves the trace, and ends it with status 1.
[[noreturn]] void fatal(const std::string& message);

}  // namespace streams::sim
