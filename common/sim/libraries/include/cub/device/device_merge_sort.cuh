/// @file
/// Stable sorts by a comparison.
#pragma once

#include <sim/library_sort.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceMergeSort;

/// Thrust calls this too.
template <class KeysIn, class ValuesIn, class KeysOut, class ValuesOut, class Count, class Less>
struct DispatchMergeSort {
  static cudaError_t Dispatch(void* storage, size_t& storage_bytes, KeysIn keys_in,
                              ValuesIn values_in, KeysOut keys_out, ValuesOut values_out,
                              Count count, Less less, cudaStream_t stream) {
    using streams_sim::unwrapped;
    streams_sim::LibraryCall call{storage, storage_bytes, stream, static_cast<size_t>(count)};
    for (size_t sorted = streams_sim::tile_items; sorted < call.items; sorted *= 2) ++call.passes;
    return streams_sim::launch_sort<DeviceMergeSort>(call, unwrapped(keys_in), unwrapped(values_in),
                                                     unwrapped(keys_out), unwrapped(values_out),
                                                     less);
  }
};

struct DeviceMergeSort {
  template <class Keys, class Values, class Count, class Less>
  static cudaError_t SortPairs(void* storage, size_t& storage_bytes, Keys keys, Values values,
                               Count items, Less less, cudaStream_t stream = nullptr) {
    return DispatchMergeSort<Keys, Values, Keys, Values, Count, Less>::Dispatch(
        storage, storage_bytes, keys, values, keys, values, items, less, stream);
  }

  template <class Keys, class Count, class Less>
  static cudaError_t SortKeys(void* storage, size_t& storage_bytes, Keys keys, Count items,
                              Less less, cudaStream_t stream = nullptr) {
    return SortPairs(storage, storage_bytes, keys, static_cast<NullType*>(nullptr), items, less,
                     stream);
  }

  template <class... Argument>
  static cudaError_t StableSortPairs(void* storage, size_t& storage_bytes, Argument... arguments) {
    return SortPairs(storage, storage_bytes, arguments...);
  }

  template <class... Argument>
  static cudaError_t StableSortKeys(void* storage, size_t& storage_bytes, Argument... arguments) {
    return SortKeys(storage, storage_bytes, arguments...);
  }
};

CUB_NAMESPACE_END
/// @endcond
