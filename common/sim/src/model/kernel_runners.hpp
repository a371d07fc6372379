/// @file
/// The threads that kernels' code runs on, so that it can be suspended while it waits.
#pragma once

#include <functional>

namespace streams::sim {

/// Runs `job` at the present time, on a thread of its own, as code on `device`.
void run_on_device(int device, std::function<void()> job);

}  // namespace streams::sim
