/// @file
/// Runs a stream's wait for a value, or its write of one.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Starts a ValueTask, and tells the model when it has ended.
void start_value_task(Work& work);

}  // namespace streams::sim
