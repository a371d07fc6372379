/// @file
/// The power iteration.
#pragma once

#include <cuda_runtime.h>

/// The greatest eigenvalue of a positive `matrix`. `vectors` has room for two, and holds a guess.
float greatest_eigenvalue(int size, const float* matrix, float* vectors, cudaStream_t stream);
