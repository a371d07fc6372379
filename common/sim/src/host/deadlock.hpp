/// @file
/// Finds out that a program cannot go on, and says who waits for what.
#pragma once

#include "host/scheduler.hpp"

namespace streams::sim {

/// The calling thread has taken a lock.
void note_holder(const void* lock);

/// The lock is free.
void forget_holder(const void* lock);

/// The calling thread has polled, and got the same answer as before. Ends the program if it has
/// done so for long, and nothing is left that could change the answer.
/// @param what such as "a flag".
/// @param waits_for_gpu whether any work is unfinished.
void note_idle_poll(const char* what, bool waits_for_gpu, const void* caller);

/// The calling kernel runner waits for nothing but a flag at this instruction; null if it does not.
void note_kernel_poll(const void* instruction);

/// The calling thread begins or ends a stream's wait for a value.
void note_value_poll(bool waits);

/// Puts every thread and kernel that waits into the trace. @returns the same as text.
std::string record_deadlock();

/// Does that, and ends the program.
[[noreturn]] void stop_in_deadlock();

}  // namespace streams::sim
