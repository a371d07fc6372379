/// @file
/// Checks a launch, for a stream or a graph.
#pragma once

#include "gpu/task.hpp"

namespace streams::sim {

/// The task for a launch on the current device. Fails the call, with the cause, if it is not valid.
[[nodiscard]] KernelTask plan_kernel(Launch request);

}  // namespace streams::sim
