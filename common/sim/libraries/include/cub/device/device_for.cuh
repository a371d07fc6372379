/// @file
/// Calls a function for each index or item.
#pragma once

#include <sim/library_launch.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceFor {
  template <class Count, class Function>
  static cudaError_t Bulk(Count items, Function function, cudaStream_t stream = nullptr) {
    return streams_sim::launch_for_each<DeviceFor>(
        items, stream, [=](size_t i) mutable { function(static_cast<Count>(i)); });
  }

  template <class In, class Count, class Function>
  static cudaError_t ForEachN(In first, Count items, Function function,
                              cudaStream_t stream = nullptr) {
    return streams_sim::launch_for_each<DeviceFor>(
        items, stream, [function, in = streams_sim::unwrapped(first)](size_t i) mutable {
          function(thrust::raw_reference_cast(in[i]));
        });
  }

  template <class In, class Function>
  static cudaError_t ForEach(In first, In last, Function function, cudaStream_t stream = nullptr) {
    return ForEachN(first, last - first, function, stream);
  }
};

CUB_NAMESPACE_END
/// @endcond
