/// @file
/// The one thread that runs the host functions of all streams.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Queues a HostTask, and finishes it once it has run.
void start_host_function(const WorkPtr& work);

/// From now on host functions are skipped: the program is ending, and their data may be gone.
void stop_host_functions();

/// Puts the host function that is under way, if any, into the trace as far as it has come.
void record_running_host_function();

}  // namespace streams::sim
