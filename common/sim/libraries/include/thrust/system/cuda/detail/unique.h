/// @file
/// Drops the items that repeat the one before.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/system/cuda/detail/fetch_result.h>
#include <thrust/system/detail/sequential/unique.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

struct Unique;

template <class Policy, class In, class Out, class Equal>
Out unique_copy(execution_policy<Policy>& policy, In first, In last, Out result, Equal equal) {
  const auto kept = [equal, in = streams_sim::unwrapped(first),
                     out = streams_sim::unwrapped(result), items = last - first] {
    auto serial = thrust::seq;
    return system::detail::sequential::unique_copy(serial, in, in + items, out, equal) - out;
  };
  return result + compute_on_device<Unique>(policy, "unique failed", last - first, kept);
}

template <class Policy, class Data, class Equal>
Data unique(execution_policy<Policy>& policy, Data first, Data last, Equal equal) {
  return cuda_cub::unique_copy(policy, first, last, first, equal);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
