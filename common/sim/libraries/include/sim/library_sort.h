/// @file
/// The one stable sort behind CUB's radix and merge sorts.
#pragma once

#include <sim/library_launch.h>

#include <cub/util_type.cuh>

/// @cond CUDA
namespace streams_sim {

template <class Iterator>
inline constexpr bool is_absent =
    std::is_same_v<std::remove_cv_t<ValueOf<Iterator>>, cub::NullType>;

template <class Key, class Value>
struct SortEntry {
  Key key;
  [[no_unique_address]] Value value;
};

/// Returns whichever of the two arrays has the result.
template <class Entry, class Less>
Entry* merge_sort(Entry* from, Entry* to, size_t items, Less less) {
  const auto by_key = [&](const Entry& a, const Entry& b) { return less(a.key, b.key); };
  for (size_t width = 1; width < items; width *= 2) {
    for (size_t begin = 0; begin < items; begin += 2 * width) {
      Entry* const middle = from + std::min(begin + width, items);
      Entry* const end = from + std::min(begin + (2 * width), items);
      std::merge(from + begin, middle, middle, end, to + begin, by_key);
    }
    std::swap(from, to);
  }
  return from;
}

/// @param call has the real kernels' passes, each of which reads and writes every item.
template <class Name, class KeysIn, class ValuesIn, class KeysOut, class ValuesOut, class Less>
cudaError_t launch_sort(LibraryCall call, KeysIn keys_in, ValuesIn values_in, KeysOut keys_out,
                        ValuesOut values_out, Less less) {
  using Entry = SortEntry<ValueOf<KeysIn>, ValueOf<ValuesIn>>;
  const size_t items = call.items;
  call.scratch_bytes = 2 * items * sizeof(Entry);
  call.passes /= 3;  // The body reads and writes three arrays.
  call.keeps_state = items > tile_items;
  return launch_whole<Name>(call, [=](void* scratch) {
    auto* entries = static_cast<Entry*>(scratch);
    for (size_t i = 0; i < items; ++i) {
      entries[i].key = keys_in[i];
      if constexpr (!is_absent<ValuesIn>) entries[i].value = values_in[i];
    }
    entries = merge_sort(entries, entries + items, items, less);
    for (size_t i = 0; i < items; ++i) {
      keys_out[i] = entries[i].key;
      if constexpr (!is_absent<ValuesIn>) values_out[i] = entries[i].value;
    }
  });
}

/// Orders numbers as a radix sort does: by some of their bits, and so NaNs too.
template <class Key>
struct RadixOrder {
  using Bits =
      std::conditional_t<sizeof(Key) <= 2,
                         std::conditional_t<sizeof(Key) == 1, unsigned char, unsigned short>,
                         std::conditional_t<sizeof(Key) == 4, unsigned, unsigned long long>>;
  static constexpr int key_bits = 8 * sizeof(Key);

  int begin_bit;
  int end_bit;
  bool is_descending;

  unsigned long long digits(const Key& key) const {
    constexpr unsigned long long sign = 1ULL << (key_bits - 1);
    unsigned long long bits = __builtin_bit_cast(Bits, key);
    if constexpr (!std::is_integral_v<Key>) {
      bits = bits > sign ? ~bits : bits | sign;  // the two zeros are equal
    } else if constexpr (std::is_signed_v<Key>) {
      bits ^= sign;
    }
    return end_bit <= begin_bit ? 0 : bits << (64 - end_bit) >> (64 - end_bit + begin_bit);
  }

  bool operator()(const Key& a, const Key& b) const {
    return is_descending ? digits(b) < digits(a) : digits(a) < digits(b);
  }
};

}  // namespace streams_sim
/// @endcond
