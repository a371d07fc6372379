/// @file
/// Copies the arguments of a launch. Their sizes are asked of the driver, once for each kernel.
#pragma once

#include <string>

#include "cupti_versions.hpp"
#include "record/journal.hpp"

namespace streams::record {

/// Appends a launch's arguments to `block`, each at the offset that the kernel expects it at.
/// @param function A `CUfunction`, or the `CUkernel` that the runtime passes in its place.
/// @param arguments,extra As given to `cuLaunchKernel`.
/// @return the kernel whose KernelEntry describes the block; 0 if the layout cannot be had.
[[nodiscard]] KernelId copy_arguments(CUfunction function, void** arguments, void** extra,
                                      std::string& block);

/// Forgets what was asked: once a module is unloaded, its handles may come to mean other kernels.
void forget_kernels();

}  // namespace streams::record
