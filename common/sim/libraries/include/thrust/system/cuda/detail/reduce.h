/// @file
/// Thrust's reductions, through CUB's.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/distance.h>
#include <thrust/functional.h>
#include <thrust/system/cuda/detail/cdp_dispatch.h>
#include <thrust/system/cuda/detail/fetch_result.h>
#include <cub/device/device_reduce.cuh>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Policy, class In, class Count, class T, class Combine>
T reduce_n(execution_policy<Policy>& policy, In first, Count items, T initial, Combine combine) {
  if (streams_sim::is_on_device()) {
    for (Count i = 0; i < items; ++i)
      initial = combine(initial, streams_sim::ValueOf<In>(first[i]));
    return initial;
  }
  return fetch_result<T>(policy, "reduce failed",
                         [&](void* storage, size_t& bytes, T* result, cudaStream_t stream) {
                           return cub::DeviceReduce::Reduce(storage, bytes, first, result, items,
                                                            combine, initial, stream);
                         });
}

template <class Policy, class In, class T, class Combine>
T reduce(execution_policy<Policy>& policy, In first, In last, T initial, Combine combine) {
  return cuda_cub::reduce_n(policy, first, thrust::distance(first, last), initial, combine);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond

#include <thrust/memory.h>
#include <thrust/reduce.h>
#endif
