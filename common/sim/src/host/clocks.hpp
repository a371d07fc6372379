/// @file
/// The simulated host's clocks.
#pragma once

#include <ctime>
#include <optional>

#include "settings.hpp"

namespace streams::sim {

/// What the program reads from a clock; nothing if it is not one that is simulated.
/// The read takes time, so a loop that waits for the clock ends.
[[nodiscard]] std::optional<Time> read_clock(clockid_t clock);

/// The simulated time at which the monotonic or the real-time clock reads `reading`.
[[nodiscard]] Time time_of(const timespec& reading);

/// The duration that a `timespec` holds.
[[nodiscard]] Time duration_of(const timespec& duration);

}  // namespace streams::sim
