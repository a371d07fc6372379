/// @file
/// The stand-in for CUDA's profiler switches. A simulated trace always covers the whole program,
/// so, as with no profiler attached, they succeed and change nothing.
#pragma once

#include <driver_types.h>

/// @cond CUDA
extern "C" {
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
}
/// @endcond
