/// @file
/// The device's side of a recording: the activity records in which CUPTI reports what ran when.
#pragma once

#include <cstdint>

#include "cupti_versions.hpp"

namespace streams::record {

/// Has CUPTI time kernels, copies and memsets on the journal's clock.
[[nodiscard]] CUptiResult enable_activities();

/// Also asks for the moves of managed memory. Left until a program allocates some, since not every
/// platform can report them.
void watch_migrations();

/// How much a flush hands over. Neither kind waits for the device.
enum class Flush : std::uint8_t {
  Finished,    ///< Buffers in which all work has finished.
  Everything,  ///< The rest too; unfinished work loses its times for good.
};

/// Moves CUPTI's records to the journal, and notes any that it dropped.
void flush_activities(Flush flush);

}  // namespace streams::record
