/// @file
/// Swapping through `device_reference`s: in place in a kernel, and by a launch on the host.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/swap.h>
#include <thrust/system/cuda/detail/execution_policy.h>
#include <cuda/std/utility>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Policy, class One, class Other>
void iter_swap(execution_policy<Policy>& /*policy*/, One one, Other other) {
  using ::cuda::std::swap;
  if (streams_sim::is_on_device()) {
    swap(*thrust::raw_pointer_cast(one), *thrust::raw_pointer_cast(other));
  } else {
    thrust::swap_ranges(one, one + 1, other);
  }
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
