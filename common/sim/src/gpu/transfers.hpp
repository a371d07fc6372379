/// @file
/// Runs copies, memsets and prefetches.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Queues a CopyTask, FillTask or PrefetchTask on its engine, and finishes it in due course.
void start_transfer(const WorkPtr& work);

/// Reads a copy's source now, as the driver does with a small pageable upload.
void stage_source(CopyTask& copy);

}  // namespace streams::sim
