/// @file
/// The border between the program's code, whose work takes simulated time, and the simulator's.
#pragma once

#include "host/scheduler.hpp"

namespace streams::sim {

/// Adds the work that the program has done since it last left the runtime to the thread's clock.
void enter_runtime();

/// Forgets what the hooks have counted in the simulator's own code.
void leave_runtime();

/// The simulator's code, called by the program.
class RuntimeScope {
 public:
  RuntimeScope() { enter_runtime(); }
  ~RuntimeScope() { leave_runtime(); }
  RuntimeScope(const RuntimeScope&) = delete;
  RuntimeScope& operator=(const RuntimeScope&) = delete;
};

/// The program's code, called by the simulator.
class ProgramScope {
 public:
  ProgramScope() {
    ++this_thread->program_calls;
    leave_runtime();
  }
  ~ProgramScope() {
    enter_runtime();
    --this_thread->program_calls;
  }
  ProgramScope(const ProgramScope&) = delete;
  ProgramScope& operator=(const ProgramScope&) = delete;
};

/// Keeps the calling thread busy for `duration`, without letting anything else happen yet.
void add_busy_time(Time duration);

/// Keeps the calling thread busy for `duration`, and catches up.
void spend(Time duration);

/// Catches up if the calling thread is far ahead. For what orders nothing, such as reading a
/// clock: handing the turn over every time would make threads that poll very slow to simulate.
void catch_up_if_far_ahead();

/// How long a woken thread takes to run.
[[nodiscard]] Time wake_delay();

}  // namespace streams::sim
