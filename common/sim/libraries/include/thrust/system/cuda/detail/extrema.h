/// @file
/// The places of the least and the greatest item.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/pair.h>
#include <thrust/system/cuda/detail/fetch_result.h>
#include <thrust/system/detail/sequential/extrema.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

struct Extrema;

#define STREAMS_SIM_EXTREME(name)                                                            \
  template <class Policy, class In, class Less>                                              \
  In name(execution_policy<Policy>& policy, In first, In last, Less less) {                  \
    const auto place = [less, in = streams_sim::unwrapped(first), items = last - first] {    \
      auto serial = thrust::seq;                                                             \
      return system::detail::sequential::name(serial, in, in + items, less) - in;            \
    };                                                                                       \
    return first + compute_on_device<Extrema>(policy, #name " failed", last - first, place); \
  }
STREAMS_SIM_EXTREME(min_element)
STREAMS_SIM_EXTREME(max_element)
#undef STREAMS_SIM_EXTREME

template <class Policy, class In, class Less>
pair<In, In> minmax_element(execution_policy<Policy>& policy, In first, In last, Less less) {
  const auto places = [less, in = streams_sim::unwrapped(first), items = last - first] {
    auto serial = thrust::seq;
    const auto found = system::detail::sequential::minmax_element(serial, in, in + items, less);
    return thrust::make_pair(found.first - in, found.second - in);
  };
  const auto [least, greatest] =
      compute_on_device<Extrema>(policy, "minmax_element failed", last - first, places);
  return {first + least, first + greatest};
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
