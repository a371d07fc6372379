/// @file
/// What every algorithm does whose result the host needs, even under `par_nosync`.
#pragma once

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <sim/library_launch.h>
#include <thrust/detail/seq.h>
#include <thrust/detail/temporary_array.h>
#include <thrust/system/cuda/detail/get_value.h>
#include <thrust/system/cuda/detail/util.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

/// Allocates, launches, waits for the stream, downloads the result and frees, as Thrust does.
/// `launch` is a call in CUB's manner that also takes the result's address and the stream.
template <class Result, class Policy, class Launch>
Result fetch_result(execution_policy<Policy>& policy, const char* name, Launch launch) {
  size_t bytes = 0;
  throw_on_error(launch(nullptr, bytes, nullptr, cuda_cub::stream(policy)), name);
  thrust::detail::temporary_array<unsigned char, Policy> storage(policy, sizeof(Result) + bytes);
  void* const start = storage.data().get();
  auto* const result = static_cast<Result*>(start);
  throw_on_error(launch(result + 1, bytes, result, cuda_cub::stream(policy)), name);
  throw_on_error(cuda_cub::synchronize(policy), name);
  return cuda_cub::get_value(policy, result);
}

/// The same for what `compute` returns in a kernel. `Name` tells the kernel apart in a trace.
template <class Name, class Policy, class Compute>
auto compute_on_device(execution_policy<Policy>& policy, const char* name, size_t items,
                       Compute compute) {
  using Result = decltype(compute());
  if (items == 0) return Result{};
  if (streams_sim::is_on_device()) return compute();
  const auto launch = [&](void* storage, size_t& bytes, Result* result, cudaStream_t stream) {
    return streams_sim::launch_whole<Name>({storage, bytes, stream, items},
                                           [=](void*) mutable { *result = compute(); });
  };
  return fetch_result<Result>(policy, name, launch);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
/// @endcond
#endif
