/// @file
/// The cost of a library's kernel.
#pragma once

#include "model/kernel_cost.hpp"
#include "sim/library_work.h"

namespace streams::sim::executor {

/// Turns the `work` of some blocks that called share_out() into that of the real kernel.
/// @param declared holds the sum of their operations.
void spread_evenly(model::GridWork& work, const streams_sim::LibraryWork& declared);

}  // namespace streams::sim::executor
