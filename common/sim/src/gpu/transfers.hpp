/// @file
/// Runs copies, memsets and prefetches.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Moves the first part of a CopyTask's or FillTask's bytes.
void begin_transfer(Work& work);

/// Moves the rest, and puts the transfer, which may also be a PrefetchTask, into the trace.
void end_transfer(Work& work);

/// Reads a copy's source now, as the driver does with a small pageable upload.
void stage_source(CopyTask& copy);

}  // namespace streams::sim
