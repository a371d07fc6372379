/// @file
/// Sorts a block's tile of numbers, with or without values.
#pragma once

#include <sim/library_sort.h>
#include <sim/warp_part.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

#define STREAMS_SIM_BLOCK_SORT(name, is_descending, is_striped)                               \
  __device__ void name(Key(&keys)[Items], int begin_bit = 0, int end_bit = 8 * sizeof(Key)) { \
    sort({begin_bit, end_bit, is_descending}, is_striped, keys);                              \
  }                                                                                           \
  __device__ void name(Key(&keys)[Items], Value(&values)[Items], int begin_bit = 0,           \
                       int end_bit = 8 * sizeof(Key)) {                                       \
    sort({begin_bit, end_bit, is_descending}, is_striped, keys, values);                      \
  }

template <class Key, int Threads, int Items, class Value = NullType>
class BlockRadixSort {
  static constexpr int tile = Threads * Items;

 public:
  union TempStorage {
    streams_sim::SharedSlots<Key, tile> keys;
    streams_sim::SharedSlots<Value, tile> values;
  };

  __device__ BlockRadixSort() : storage_(streams_sim::private_storage<BlockRadixSort>()) {}
  explicit BlockRadixSort(TempStorage& storage) : storage_(storage) {}

  STREAMS_SIM_BLOCK_SORT(Sort, false, false)
  STREAMS_SIM_BLOCK_SORT(SortDescending, true, false)
  STREAMS_SIM_BLOCK_SORT(SortBlockedToStriped, false, true)
  STREAMS_SIM_BLOCK_SORT(SortDescendingBlockedToStriped, true, true)

 private:
  // A merge sort, in which each key finds its own place by a search of the neighbouring run.
  template <class... Values>
  __device__ void sort(streams_sim::RadixOrder<Key> order, bool is_striped, Key (&keys)[Items],
                       Values&... values) {
    int places[Items];
    for (int i = 0; i < Items; ++i)
      places[i] = streams_sim::place_in_tile<Threads, Items>(i, false);
    for (int width = 1; width < tile; width *= 2) {
      put(storage_.keys, keys, places);
      for (int i = 0; i < Items; ++i) {
        const bool is_second = (places[i] & width) != 0;
        const int other = min(tile, (places[i] & -width) ^ width);
        const Key* const begin = &storage_.keys[0] + other;
        const Key* const end = begin + min(width, tile - other);
        places[i] += is_second ? std::upper_bound(begin, end, keys[i], order) - end
                               : std::lower_bound(begin, end, keys[i], order) - begin;
      }
      __syncthreads();
    }
    exchange(storage_.keys, keys, places, is_striped);
    ((__syncthreads(), exchange(storage_.values, values, places, is_striped)), ...);
  }

  template <class Slots, class T>
  __device__ static void put(Slots& slots, T (&items)[Items], const int (&places)[Items]) {
    for (int i = 0; i < Items; ++i) slots[places[i]] = items[i];
    __syncthreads();
  }

  template <class Slots, class T>
  __device__ static void exchange(Slots& slots, T (&items)[Items], const int (&places)[Items],
                                  bool is_striped) {
    put(slots, items, places);
    for (int i = 0; i < Items; ++i)
      items[i] = slots[streams_sim::place_in_tile<Threads, Items>(i, is_striped)];
  }

  TempStorage& storage_;
};

#undef STREAMS_SIM_BLOCK_SORT

CUB_NAMESPACE_END
/// @endcond
