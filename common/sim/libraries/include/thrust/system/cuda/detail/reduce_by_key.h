/// @file
/// Reduces each run of equal keys.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <thrust/pair.h>
#include <thrust/system/cuda/detail/fetch_result.h>
#include <thrust/system/detail/sequential/reduce_by_key.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

struct ReduceByKey;

template <class Policy, class Keys, class Values, class KeysOut, class ValuesOut, class Equal,
          class Combine>
pair<KeysOut, ValuesOut> reduce_by_key(execution_policy<Policy>& policy, Keys first, Keys last,
                                       Values values, KeysOut keys_out, ValuesOut values_out,
                                       Equal equal, Combine combine) {
  const auto count_runs = [=, items = last - first] {
    using streams_sim::unwrapped;
    auto serial = thrust::seq;
    const auto ends = system::detail::sequential::reduce_by_key(
        serial, unwrapped(first), unwrapped(first) + items, unwrapped(values), unwrapped(keys_out),
        unwrapped(values_out), equal, combine);
    return ends.first - unwrapped(keys_out);
  };
  const auto runs =
      compute_on_device<ReduceByKey>(policy, "reduce_by_key failed", last - first, count_runs);
  return {keys_out + runs, values_out + runs};
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
