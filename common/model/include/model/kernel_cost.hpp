/// @file
/// How many blocks fit on a device, and how long a wave of them takes.
#pragma once

#include <cstdint>

#include "model/wave_cost.hpp"

namespace streams::model {

/// The threads that run an instruction together.
inline constexpr unsigned warp_threads = 32;
/// The least that moves between caches.
inline constexpr std::uintptr_t sector_bytes = 32;

/// What warps ask of memory. It is estimated from a sample, so it need not be whole.
struct Traffic {
  double requests = 0;        ///< Loads, stores and atomics, each by a whole warp.
  double passes = 0;          ///< Through the banks of shared memory and a multiprocessor's cache.
  double sectors_loaded = 0;  ///< By multiprocessors from the shared cache.
  double store_packets = 0;   ///< The other way: one for a sector, and one for a line with gaps.
  double waits = 0;           ///< How often a warp waits for loads.
  double far_waits = 0;       ///< Those of them in which a load leaves the multiprocessor.
  double atomic_turns = 0;    ///< What the busiest unit for atomics does one after another.
  double float_turns = 0;     ///< The same for the busiest floating-point number.

  /// Adds `other` so many times.
  void add(const Traffic& other, double times) {
    for (double Traffic::* part :
         {&Traffic::requests, &Traffic::passes, &Traffic::sectors_loaded, &Traffic::store_packets,
          &Traffic::waits, &Traffic::far_waits, &Traffic::atomic_turns, &Traffic::float_turns}) {
      this->*part += other.*part * times;
    }
  }
};

/// What some blocks did, summed over all of them. A warp's operations are those of its busiest
/// lane: arithmetic, counted in the source. Waiting is not in them.
struct GridWork {
  std::uint64_t warps = 0;
  std::uint64_t operations = 0;          ///< Of all warps.
  std::uint64_t slowest_operations = 0;  ///< Of each block's slowest warp.
  std::uint64_t most_operations = 0;     ///< Of the slowest warp of all.
  std::uint64_t barriers = 0;            ///< Passed by a block.
  std::uint64_t exchanges = 0;           ///< Shuffles and votes of a warp.
  Traffic traffic;
  std::uint64_t distinct_bytes = 0;  ///< Read plus written in device memory, without repeats.
  double cached_share = 0;           ///< The part of those that earlier waves left in the cache.
  std::uint64_t pinned_bytes_read = 0;
  std::uint64_t pinned_bytes_written = 0;
  bool begins_grid = false;
  bool ends_grid = false;
};

/// How many blocks one multiprocessor holds, by its limits on blocks, threads and shared memory.
[[nodiscard]] int blocks_per_multiprocessor(const profile::Hardware& device, std::uint64_t threads,
                                            std::uint64_t shared_bytes);

/// How long a thread's arithmetic takes when nothing is in its way.
[[nodiscard]] profile::Duration thread_time(const profile::Kernel& kernel, double operations);

/// What `blocks` blocks that did `work`, and waited for `wait`, ask of the device. It leaves
/// `faulted` at zero.
[[nodiscard]] WaveCost wave_cost(const profile::Profile& profile, const GridWork& work, Time wait,
                                 std::uint64_t blocks);

}  // namespace streams::model
