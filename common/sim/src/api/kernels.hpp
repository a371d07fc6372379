/// @file
/// What all the ways to launch a kernel share.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// The task for a launch on the current device. Fails the call, with the cause, if it is not valid.
[[nodiscard]] KernelTask plan_kernel(Launch request, trace::Partition partition = {});

/// A launch of the kernel at `function`, with a copy of its arguments. Nothing is checked yet.
[[nodiscard]] Launch launch_of(const void* function, dim3 grid, dim3 block,
                               std::size_t shared_bytes, void* const* arguments);

/// Makes the call a launch, at its stream's priority unless it is given another.
void launch_kernel(Call& call, Launch request, std::optional<int> priority = {});

}  // namespace streams::sim
