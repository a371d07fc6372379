/// @file
/// Stable sorts of numbers by their bits.
#pragma once

#include <sim/library_sort.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

#define STREAMS_SIM_RADIX_SORTS(suffix, is_descending)                                             \
  template <class Key, class Value>                                                                \
  static cudaError_t SortPairs##suffix(                                                            \
      void* storage, size_t& storage_bytes, const Key* keys_in, Key* keys_out,                     \
      const Value* values_in, Value* values_out, size_t items, int begin_bit = 0,                  \
      int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {                              \
    return sort({storage, storage_bytes, stream, items}, keys_in, keys_out, values_in, values_out, \
                {begin_bit, end_bit, is_descending});                                              \
  }                                                                                                \
  template <class Key>                                                                             \
  static cudaError_t SortKeys##suffix(                                                             \
      void* storage, size_t& storage_bytes, const Key* keys_in, Key* keys_out, size_t items,       \
      int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {           \
    return SortPairs##suffix<Key, NullType>(storage, storage_bytes, keys_in, keys_out, nullptr,    \
                                            nullptr, items, begin_bit, end_bit, stream);           \
  }                                                                                                \
  template <class Key, class Value>                                                                \
  static cudaError_t SortPairs##suffix(                                                            \
      void* storage, size_t& storage_bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,  \
      size_t items, int begin_bit = 0, int end_bit = 8 * sizeof(Key),                              \
      cudaStream_t stream = nullptr) {                                                             \
    return sort({storage, storage_bytes, stream, items}, keys, values,                             \
                {begin_bit, end_bit, is_descending});                                              \
  }                                                                                                \
  template <class Key>                                                                             \
  static cudaError_t SortKeys##suffix(                                                             \
      void* storage, size_t& storage_bytes, DoubleBuffer<Key>& keys, size_t items,                 \
      int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {           \
    DoubleBuffer<NullType> none;                                                                   \
    return SortPairs##suffix(storage, storage_bytes, keys, none, items, begin_bit, end_bit,        \
                             stream);                                                              \
  }

struct DeviceRadixSort {
  STREAMS_SIM_RADIX_SORTS(, false)
  STREAMS_SIM_RADIX_SORTS(Descending, true)

 private:
  // One block sorts a tile in one go. More take a pass for each byte.
  template <class Order>
  static int passes(size_t items, const Order& order) {
    return items <= streams_sim::tile_items ? 1 : (order.end_bit - order.begin_bit + 7) / 8;
  }

  template <class Key, class Value>
  static cudaError_t sort(streams_sim::LibraryCall call, const Key* keys_in, Key* keys_out,
                          const Value* values_in, Value* values_out,
                          streams_sim::RadixOrder<Key> order) {
    if (call.storage != nullptr && call.items == 0) return cudaSuccess;
    constexpr double counting_digits = 0.5;
    call.passes = passes(call.items, order) + counting_digits;
    return streams_sim::launch_sort<DeviceRadixSort>(call, keys_in, values_in, keys_out, values_out,
                                                     order);
  }

  // Each pass goes from one buffer to the other.
  template <class Key, class Value>
  static cudaError_t sort(const streams_sim::LibraryCall& call, DoubleBuffer<Key>& keys,
                          DoubleBuffer<Value>& values, streams_sim::RadixOrder<Key> order) {
    const Key* const keys_in = keys.Current();
    const Value* const values_in = values.Current();
    if (call.storage != nullptr && call.items > 0 && passes(call.items, order) % 2 != 0) {
      keys.selector ^= 1;
      values.selector ^= 1;
    }
    return sort(call, keys_in, keys.Current(), values_in, values.Current(), order);
  }
};

#undef STREAMS_SIM_RADIX_SORTS

CUB_NAMESPACE_END
/// @endcond
