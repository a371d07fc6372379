/// @file
/// Assignment through a `device_reference`: a store in a kernel, and a copy on the host.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/cuda/detail/copy.h>
#include <thrust/system/cuda/detail/execution_policy.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

// Apart, so that a kernel which inlines everything does not take this in.
template <class Systems, class To, class From>
[[gnu::noinline]] void copy_value(Systems&& systems, To to, From from) {
  cuda_cub::copy(systems, from, from + 1, to);
}

template <class Policy, class To, class From>
void assign_value(execution_policy<Policy>& policy, To to, From from) {
  if (!streams_sim::is_on_device()) return copy_value(policy, to, from);
  *thrust::raw_pointer_cast(to) = *thrust::raw_pointer_cast(from);
}

template <class ToSystem, class FromSystem, class To, class From>
void assign_value(cross_system<ToSystem, FromSystem>& systems, To to, From from) {
  if (!streams_sim::is_on_device()) return copy_value(systems.rotate(), to, from);
  *thrust::raw_pointer_cast(to) = *thrust::raw_pointer_cast(from);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
