/// @file
/// The lanes that work together in one of CUB's warp or block primitives.
#pragma once

#include <cub/util_device.cuh>

/// @cond CUDA
namespace streams_sim {

/// The running thread's group of `width` neighbouring lanes. The block's end may cut it short.
struct WarpPart {
  explicit WarpPart(int width)
      : lane(static_cast<int>(streams_sim::lane()) % width),
        first(static_cast<int>(streams_sim::lane()) - lane) {
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    lanes = min(min(width, warpSize - first), static_cast<int>(threads - rank_in_block()) + lane);
  }

  /// What lane `source` of the group brings, or the caller's own value if there is no such lane.
  template <class T>
  [[gnu::always_inline]] T read(T value, int source) const {
    const unsigned mask = (~0U >> (warpSize - lanes)) << first;
    const int from = first + (source >= 0 && source < lanes ? source : lane);
    if constexpr (std::is_arithmetic_v<T>) {
      return __shfl_sync(mask, value, from);
    } else {
      unsigned words[(sizeof(T) + 3) / 4] = {};
      ::memcpy(words, &value, sizeof value);
      for (unsigned& word : words) word = __shfl_sync(mask, word, from);
      ::memcpy(static_cast<void*>(&value), words, sizeof value);
      return value;
    }
  }

  /// The total of the first `valid` lanes, in the group's first.
  template <class T, class Combine>
  __device__ T reduce(T value, Combine combine, int valid) const {
    for (int step = 1; step < lanes; step *= 2) {
      const T later = read(value, lane + step);
      if (lane + step < min(valid, lanes)) value = combine(value, later);
    }
    return value;
  }

  /// The total up to and with the caller's lane.
  template <class T, class Combine>
  __device__ T scan(T value, Combine combine) const {
    for (int step = 1; step < lanes; step *= 2) {
      const T earlier = read(value, lane - step);
      if (lane >= step) value = combine(earlier, value);
    }
    return value;
  }

  int lane;   ///< Within the group.
  int first;  ///< The group's first, within the warp.
  int lanes = 0;
};

/// Shared memory for `Count` values, which no constructor touches.
template <class T, int Count>
struct SharedSlots {
  T& operator[](int index) { return reinterpret_cast<T*>(bytes)[index]; }

  alignas(T) unsigned char bytes[Count * sizeof(T)];
};

/// For a primitive that is given no storage.
template <class Primitive>
__device__ typename Primitive::TempStorage& private_storage() {
  using Storage = typename Primitive::TempStorage;
  __shared__ Storage storage;
  return storage;
}

template <class T, int Items, class Combine>
__device__ T total_of(const T (&items)[Items], Combine combine) {
  T total = items[0];
  for (int i = 1; i < Items; ++i) total = combine(total, items[i]);
  return total;
}

/// Where one of the running thread's items lies among all of the block's.
template <int Threads, int Items>
int place_in_tile(int item, bool is_striped) {
  const int rank = rank_in_block();
  return is_striped ? (item * Threads) + rank : (rank * Items) + item;
}

}  // namespace streams_sim
/// @endcond
