/// @file
/// The mistakes with device memory that a watched run's accesses show, and that a GPU lets pass.
#pragma once

#include "trace/trace.hpp"

namespace streams::record {

/// Adds a fault for each kernel that runs past the end of its buffer and, if `knows_all_writes`,
/// for each that reads device memory which no earlier call's work has written.
void add_memory_faults(trace::Trace& trace, bool knows_all_writes);

}  // namespace streams::record
