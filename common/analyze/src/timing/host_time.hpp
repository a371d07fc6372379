/// @file
/// Which part of a script's time better launching, or prefetching, would save.
#pragma once

#include "timing/script.hpp"

namespace streams::analyze {

/// Fills in Step::launch_time, once the gaps are known. Set-up between launches does not count.
void find_launch_time(Script& script);

/// Fills in the script's and its steps' fault stalls.
void find_fault_stalls(Script& script);

}  // namespace streams::analyze
