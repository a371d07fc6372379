/// @file
/// The threads that kernels' code runs on, so that it can be suspended while it waits.
#pragma once

#include <functional>

#include "gpu/work.hpp"

namespace streams::sim {

/// Runs `job` at the present time, on a thread of its own, as code of this kernel.
void run_on_device(const Work& kernel, std::function<void()> job);

}  // namespace streams::sim
