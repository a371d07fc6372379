/// @file
/// Runs a kernel's blocks, a wave at a time.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Runs the wave's blocks, and tells the model what they cost.
void start_wave(Work& kernel, model::Wave& wave);

/// Reports what a kernel did, once all its blocks have run.
void end_kernel(Work& work);

}  // namespace streams::sim
