/// @file
/// Counts how often a warp has to wait for its loads.
///
/// A warp does not wait for each load, only for the first that it needs. NVIDIA's compiler unrolls
/// loops and moves loads to the front, so that several are under way at once. It cannot move one
/// past a barrier or a store, past the load that gives it its address, or into an earlier round of
/// a loop that it has not unrolled.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/generated.h"
#include "sim/launch.hpp"

namespace streams::sim::executor {

/// Follows one warp's accesses of shared memory, or of global memory, in their order.
class RoundTrips {
 public:
  /// Later loads cannot go with earlier ones.
  void cut() { is_open_ = false; }

  /// Adds to `traffic` the wait that a load brings, if any.
  /// @param rounds the value of `rolled_rounds` at the load.
  /// @param leaves whether the multiprocessor has to fetch some of it.
  void load(std::size_t instruction, std::uintptr_t address, std::uint64_t rounds, bool leaves,
            Traffic& traffic) {
    if (instruction >= loads_.size()) loads_.resize(instruction + 1);
    Load& load = loads_[instruction];
    // Addresses that follow no pattern are taken to come from loads. If those follow none either,
    // as in a search or a linked list, each needs the one before.
    const bool is_erratic = load.is_erratic_at(address);
    const bool is_chained = is_erratic && was_erratic_;
    was_erratic_ = is_erratic;
    const bool is_full =
        load.trip == trip_ && load.repeats >= least_unrolled && in_flight_ >= most_in_flight;
    if (!is_open_ || is_chained || is_full || rounds - first_round_ >= rounds_in_flight) {
      first_round_ = rounds;
      in_flight_ = 0;
      ++trip_;
      is_open_ = true;
      has_left_ = false;
      ++traffic.waits;
    }
    load.repeats = load.trip == trip_ ? load.repeats + 1 : 1;
    load.trip = trip_;
    ++in_flight_;
    if (leaves && !has_left_) ++traffic.far_waits;
    has_left_ = has_left_ || leaves;
  }

 private:
  /// An unrolled loop has so many loads under way together, but those of so many rounds at least.
  static constexpr unsigned most_in_flight = 12;
  static constexpr unsigned least_unrolled = 4;

  struct Load {
    std::uintptr_t address = 0;
    std::array<std::uintptr_t, 2> steps{};  ///< The latest two, for loops within loops.
    unsigned trip = 0;
    unsigned repeats = 0;

    bool is_erratic_at(std::uintptr_t next) {
      const std::uintptr_t step = next - address;
      const bool is_known = address == 0 || step == steps[0] || step == steps[1];
      const bool is_erratic = !is_known && steps[1] != 0;
      if (address != 0 && step != steps[0]) steps = {step, steps[0]};
      address = next;
      return is_erratic;
    }
  };

  std::vector<Load> loads_;
  unsigned trip_ = 0;
  unsigned in_flight_ = 0;
  std::uint64_t first_round_ = 0;
  bool is_open_ = false;
  bool has_left_ = false;
  bool was_erratic_ = false;
};

}  // namespace streams::sim::executor
