/// @file
/// Where stream-ordered allocation meets the rest of the API.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// An explicit sync: waits, and then lets the pools release memory beyond their thresholds.
void synchronize(Call& call, bool sleeps = false);

}  // namespace streams::sim
