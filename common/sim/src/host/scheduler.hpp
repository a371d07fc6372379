/// @file
/// Threads that take turns in simulated time, with each other and with the model's events.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tracing/threads.hpp"

namespace streams::sim {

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

  /// The thread that has the turn. A signal handler may ask.
  [[nodiscard]] const Thread* running() const { return running_; }

  /// Whether all that is still to happen is the next poll of threads for which `polls` holds.
  [[nodiscard]] bool has_only(bool (*polls)(const Thread&)) const;

  /// Every thread that has ever been started, by id.
  [[nodiscard]] const std::deque<Thread>& threads() const { return threads_; }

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
  [[nodiscard]] static bool may_resume(const Thread& thread);

  model::Agenda& agenda_ = progress().agenda;
  std::uint64_t sequence_ = 0;
  std::vector<Timer> timers_;  ///< A heap.
  std::deque<Thread> threads_;
  std::unordered_map<const void*, std::vector<Thread*>> parked_;
  const Thread* volatile running_ = nullptr;
};

/// The process's scheduler.
[[nodiscard]] Scheduler& scheduler();

/// The calling thread's whole stack.
[[nodiscard]] Window own_stack();

}  // namespace streams::sim
