/// @file
/// The difference of each item from the one before, for Thrust.
#pragma once

#include <sim/library_launch.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceAdjacentDifference;

enum class MayAlias { Yes, No };
enum class ReadOption { Left };

template <class In, class Out, class Subtract, class Count, MayAlias, ReadOption>
struct DispatchAdjacentDifference {
  static cudaError_t Dispatch(void* storage, size_t& storage_bytes, In in, Out out, Count items,
                              Subtract subtract, cudaStream_t stream) {
    auto body = [=](void*) mutable {
      streams_sim::ValueOf<In> before = in[0];
      out[0] = before;
      for (Count i = 1; i < items; ++i) {
        const streams_sim::ValueOf<In> item = in[i];
        out[i] = subtract(item, std::exchange(before, item));
      }
    };
    return streams_sim::launch_whole<DeviceAdjacentDifference>(
        {storage, storage_bytes, stream, static_cast<size_t>(items)}, body);
  }
};

CUB_NAMESPACE_END
/// @endcond
