/// @file
/// What the borrowed algorithms need of Thrust's support for its own kernels.
#pragma once

/// @cond CUDA
#define _CUDA_CUB_RET_IF_FAIL(call) \
  if (const cudaError_t failure = (call); failure != cudaSuccess) return failure
/// @endcond
