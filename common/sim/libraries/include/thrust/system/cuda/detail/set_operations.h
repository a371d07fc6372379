/// @file
/// Unions, intersections and differences of sorted sequences.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/system/cuda/detail/fetch_result.h>
#include <thrust/system/detail/sequential/set_operations.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

struct SetOperation;

#define STREAMS_SIM_SET_OPERATION(name)                                                          \
  template <class Policy, class In1, class In2, class Out, class Less>                           \
  Out name(execution_policy<Policy>& policy, In1 first1, In1 last1, In2 first2, In2 last2,       \
           Out out, Less less) {                                                                 \
    const auto kept = [=] {                                                                      \
      auto serial = thrust::seq;                                                                 \
      return system::detail::sequential::name(serial, first1, last1, first2, last2, out, less) - \
             out;                                                                                \
    };                                                                                           \
    const size_t items = (last1 - first1) + (last2 - first2);                                    \
    return out + compute_on_device<SetOperation>(policy, #name " failed", items, kept);          \
  }
STREAMS_SIM_SET_OPERATION(set_difference)
STREAMS_SIM_SET_OPERATION(set_intersection)
STREAMS_SIM_SET_OPERATION(set_symmetric_difference)
STREAMS_SIM_SET_OPERATION(set_union)
#undef STREAMS_SIM_SET_OPERATION

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
