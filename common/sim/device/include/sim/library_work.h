/// @file
/// Kernels of libraries, in which one thread computes what a GPU would share out among all.
#pragma once

#include <algorithm>
#include <cstddef>

/// @cond CUDA
namespace streams_sim {

inline constexpr unsigned library_block_threads = 256;

/// What a real kernel's block takes at a time.
inline constexpr std::size_t tile_items = 4096;

constexpr std::size_t groups_of(std::size_t size, std::size_t items) {
  return (items + size - 1) / size;
}

/// The blocks that share so many items.
constexpr unsigned library_blocks(std::size_t items) {
  constexpr std::size_t most = 1024;
  return static_cast<unsigned>(std::clamp<std::size_t>(groups_of(tile_items, items), 1, most));
}

/// What a block of the library's real kernel does, beyond what the simulator sees.
struct LibraryWork {
  double operations = 0;  ///< Of all its threads together.
  double passes = 1;      ///< How often the real kernel moves each byte that this one touches.
};

/// Has the running block timed as if its threads had shared its work evenly, and had gone through
/// memory in order. One thread of each block calls this.
void share_out(LibraryWork work) noexcept;

}  // namespace streams_sim
/// @endcond
