/// @file
/// Running totals that begin afresh with each run of equal keys, for Thrust.
#pragma once

#include <sim/library_launch.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct ScanByKey;

template <class Keys, class In, class Out, class Equal, class Combine, class Initial, class Count,
          class Total>
struct DispatchScanByKey {
  static cudaError_t Dispatch(void* storage, size_t& storage_bytes, Keys keys, In in, Out out,
                              Equal equal, Combine combine, Initial initial, Count items,
                              cudaStream_t stream) {
    auto body = [=](void*) mutable {
      // Either input may be the output too, so each item is read before it is written.
      for (Count i = 0; i < items;) {
        streams_sim::ValueOf<Keys> key = keys[i];
        Total total = streams_sim::ValueOf<In>(in[i]);
        if constexpr (is_inclusive) {
          out[i] = total;
        } else {
          out[i] = initial;
          total = combine(initial, total);
        }
        while (++i < items) {
          const streams_sim::ValueOf<Keys> next = keys[i];
          if (!equal(std::exchange(key, next), next)) break;
          const Total before =
              std::exchange(total, combine(total, Total(streams_sim::ValueOf<In>(in[i]))));
          out[i] = is_inclusive ? total : before;
        }
      }
    };
    return streams_sim::launch_whole<ScanByKey>({storage, storage_bytes, stream, items}, body);
  }

 private:
  static constexpr bool is_inclusive = std::is_same_v<Initial, NullType>;
};

CUB_NAMESPACE_END
/// @endcond
