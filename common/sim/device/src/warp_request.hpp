/// @file
/// One load or store as a GPU sees it: the addresses of all of a warp's lanes together.
#pragma once

#include <array>
#include <cstdint>

#include "sim/launch.hpp"

namespace streams::sim::executor {

inline constexpr unsigned lanes = warp_threads;

/// The most that a cache looks up at once.
inline constexpr std::uintptr_t line_bytes = 128;

/// A few numbers in ascending order.
struct Pieces {
  std::array<std::uintptr_t, lanes> numbers;
  unsigned count = 0;

  [[nodiscard]] const std::uintptr_t* begin() const { return numbers.data(); }
  [[nodiscard]] const std::uintptr_t* end() const { return numbers.data() + count; }

  /// The numbers of the aligned groups of this size, a power of two, that hold any of them.
  [[nodiscard]] Pieces grouped(std::uintptr_t size) const;
  /// Memory on a multiprocessor has 32 banks, each of which gives one 4-byte word in a pass. This
  /// is the number of passes for accesses of `bytes` each.
  /// @param shares whether lanes with one address are served together.
  [[nodiscard]] unsigned bank_passes(unsigned bytes, bool shares = true) const;
  /// Atomics on one address take turns. This is the most that any address in an aligned piece of
  /// this size needs, summed over the pieces.
  [[nodiscard]] unsigned turns(std::uintptr_t bytes) const;
};

/// What the lanes of a warp ask for when they run one instruction.
struct WarpRequest {
  std::array<std::uintptr_t, lanes> addresses{};  ///< 0 for a lane that takes no part.

  /// The address of the first lane that takes part.
  [[nodiscard]] std::uintptr_t first() const;
  /// The addresses of all lanes that take part, with repeats.
  [[nodiscard]] Pieces in_order() const;
  /// Whether one 16-byte load by each lane would serve both requests.
  [[nodiscard]] bool is_beside(const WarpRequest& other) const;
};

}  // namespace streams::sim::executor
