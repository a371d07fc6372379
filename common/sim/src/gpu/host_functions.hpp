/// @file
/// The one thread that runs the host functions of all streams.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Runs a HostTask, and tells the model when it has returned.
void start_host_function(Work& work);

/// From now on host functions are skipped: the program is ending, and their data may be gone.
void stop_host_functions();

/// Whether that has been asked for.
[[nodiscard]] bool are_host_functions_stopped();

/// Puts the host function that is under way, if any, into the trace as far as it has come.
void record_running_host_function();

}  // namespace streams::sim
