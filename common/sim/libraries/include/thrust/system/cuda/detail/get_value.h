/// @file
/// Reading through a `device_reference`: a load in a kernel, and a copy on the host.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/system/cuda/detail/cross_system.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

// Apart, so that a kernel which inlines everything does not take this in.
template <class Policy, class Pointer>
[[gnu::noinline]] auto download_value(execution_policy<Policy>& policy, Pointer pointer) {
  thrust::detail::it_value_t<Pointer> value;
  host_system_tag host;
  cross_system<host_system_tag, Policy> systems(host, policy);
  assign_value(systems, &value, pointer);
  return value;
}

template <class Policy, class Pointer>
thrust::detail::it_value_t<Pointer> get_value(execution_policy<Policy>& policy, Pointer pointer) {
  if (streams_sim::is_on_device()) return *thrust::raw_pointer_cast(pointer);
  return download_value(policy, pointer);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
