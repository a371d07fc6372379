/// @file
/// The simulator's stand-in for the header that every CUDA program includes.
#pragma once

/// @cond CUDA
// Sample code tests this name to learn that the runtime is there.
#define __CUDA_RUNTIME_H__
/// @endcond

#include <cuda_runtime_api.h>
#include <vector_types.h>

/// @cond CUDA
namespace streams_sim {

cudaError_t launch_by_address(const void* kernel, dim3 grid, dim3 block, void** arguments,
                              size_t shared_bytes, cudaStream_t stream, const char* file,
                              unsigned line, bool is_cooperative = false);

}  // namespace streams_sim

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block,
                                                  void** arguments, size_t shared_bytes = 0,
                                                  cudaStream_t stream = nullptr,
                                                  const char* file = __builtin_FILE(),
                                                  unsigned line = __builtin_LINE()) {
  return streams_sim::launch_by_address(reinterpret_cast<const void*>(kernel), grid, block,
                                        arguments, shared_bytes, streams_sim::resolve(stream), file,
                                        line);
}

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block,
                                                             void** arguments,
                                                             size_t shared_bytes = 0,
                                                             cudaStream_t stream = nullptr,
                                                             const char* file = __builtin_FILE(),
                                                             unsigned line = __builtin_LINE()) {
  return streams_sim::launch_by_address(reinterpret_cast<const void*>(kernel), grid, block,
                                        arguments, shared_bytes, streams_sim::resolve(stream), file,
                                        line, true);
}
/// @endcond
