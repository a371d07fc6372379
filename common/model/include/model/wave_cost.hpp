/// @file
/// What a group of one kernel's blocks, which start together, asks of the device.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "profile/profile.hpp"

namespace streams::model {

/// The model's clock.
using Time = std::chrono::nanoseconds;

/// A profile's duration on that clock.
[[nodiscard]] constexpr Time ticks(profile::Duration duration) {
  return std::chrono::round<Time>(duration);
}

/// Fine enough for the work of a single block on a whole device.
using Picoseconds = std::chrono::duration<std::int64_t, std::pico>;

/// How far into its own time a wave makes the two calls of a programmatic launch; 0 if it does not.
/// Waiting at the first does not count.
struct Milestones {
  Time sync{};     ///< `cudaGridDependencySynchronize`.
  Time trigger{};  ///< `cudaTriggerProgrammaticLaunchCompletion`.

  [[nodiscard]] bool syncs() const { return sync > Time(); }
  [[nodiscard]] bool triggers() const { return trigger > Time(); }
};

/// A wave waits, and then takes `floor` or its `work` on its share of the device, whichever is
/// longer. None of these depends on what else runs.
struct WaveCost {
  Time wait{};                       ///< Spent looking at a clock or a flag.
  Time floor{};                      ///< What no share of the device shortens: its slowest thread.
  Picoseconds work{};                ///< The time of its scarcest resource, with the whole device.
  std::uint64_t pinned_read = 0;     ///< Bytes that come over the link.
  std::uint64_t pinned_written = 0;  ///< Bytes that go over it.
  std::uint64_t faulted = 0;         ///< Managed bytes that must migrate first.
  Milestones milestones{};

  /// The cost of `part` times as many blocks.
  [[nodiscard]] WaveCost scaled(double part) const {
    const auto of = [&](auto whole) {
      return static_cast<decltype(whole)>(static_cast<double>(whole) * part);
    };
    return {
        wait,        floor,     Picoseconds(of(work.count())), of(pinned_read), of(pinned_written),
        of(faulted), milestones};
  }
};

/// How long `blocks` blocks that start together hold their places, apart from the link.
/// @param occupied_share their part of all the places that are taken, above 0 and at most 1.
[[nodiscard]] inline Time wave_time(const profile::Profile& profile, const WaveCost& cost,
                                    std::uint64_t blocks, double occupied_share) {
  const double depth = static_cast<double>(blocks) / profile.device.multiprocessors;
  const Time busy = std::max(cost.floor, ticks(cost.work / std::min(depth, occupied_share)));
  return std::max(cost.wait + busy, ticks(profile.kernel.block_interval * depth));
}

}  // namespace streams::model
