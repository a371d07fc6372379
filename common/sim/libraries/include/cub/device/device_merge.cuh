/// @file
/// Merges two sorted sequences, for Thrust.
#pragma once

#include <sim/library_sort.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceMerge;

namespace detail::merge {

template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut,
          class Count, class Less>
struct dispatch_t {
  static cudaError_t dispatch(void* storage, size_t& storage_bytes, Keys1 keys1, Values1 values1,
                              Count items1, Keys2 keys2, Values2 values2, Count items2,
                              KeysOut keys_out, ValuesOut values_out, Less less,
                              cudaStream_t stream) {
    using streams_sim::ValueOf;
    auto body = [=](void*) mutable {
      const auto take = [&](auto keys, [[maybe_unused]] auto values, Count from, Count to) {
        keys_out[to] = ValueOf<decltype(keys)>(keys[from]);
        if constexpr (!streams_sim::is_absent<Values1>)
          values_out[to] = ValueOf<decltype(values)>(values[from]);
      };
      for (Count i = 0, j = 0; i < items1 || j < items2;) {
        const Count to = i + j;
        const bool is_second =
            i == items1 || (j < items2 && less(ValueOf<Keys2>(keys2[j]), ValueOf<Keys1>(keys1[i])));
        is_second ? take(keys2, values2, j++, to) : take(keys1, values1, i++, to);
      }
    };
    return streams_sim::launch_whole<DeviceMerge>(
        {storage, storage_bytes, stream, static_cast<size_t>(items1 + items2)}, body);
  }
};

}  // namespace detail::merge

CUB_NAMESPACE_END
/// @endcond
