/// @file
/// The little of CUB's device utilities that Thrust needs.
#pragma once

#include <cuda_runtime_api.h>

#include <cub/config.cuh>
#include <cub/util_debug.cuh>
#include <cub/util_temporary_storage.cuh>
#include <cub/util_type.cuh>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

inline cudaError_t SyncStream(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

CUB_NAMESPACE_END
/// @endcond
