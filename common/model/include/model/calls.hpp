/// @file
/// What a call costs its thread, where that depends on the calls before it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/wave_cost.hpp"

namespace streams::model {

/// Giving work to a stream takes longer after a pause.
struct Warmth {
  Time last_use{};  ///< When the stream was created, or last given work for an engine.

  /// The time of a call at `now` that would take `warm` with no pause.
  [[nodiscard]] profile::Duration use(const profile::Profile& profile, Time now,
                                      profile::Duration warm) {
    const profile::Duration unused = std::max(Time(), now - last_use);
    const double coldness =
        unused >= profile.host.cooling_time ? 1 : unused / profile.host.cooling_time;
    const profile::Duration cost = warm + (profile.call.cold * coldness);
    last_use = now + ticks(cost);
    return cost;
  }
};

/// One thread's copying of small pageable uploads. What it staged last is still in its cache.
class Staging {
 public:
  [[nodiscard]] profile::Duration stage(const profile::Transfers& link, std::uint64_t address,
                                        std::uint64_t bytes) {
    const bool is_cached = address == address_ && bytes <= bytes_;
    address_ = address;
    bytes_ = bytes;
    return (is_cached ? link.pageable_cached : link.pageable_upload)
        .time_for(static_cast<double>(bytes));
  }

 private:
  std::uint64_t address_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace streams::model
