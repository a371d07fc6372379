/// @file
/// Watches only what can matter. A kernel that has no work beside it, and uses none of the
/// host's memory, cannot race. So after a long streak of those, the patches come out until it ends.
#pragma once

#include <cuda.h>

#include <vector>

#include "notes.hpp"

namespace streams::record::watch {

/// A kernel is about to be launched in `stream`. Only as the call enters the driver.
/// @param blocks The host's memory in its reach. cuDNN hands its kernels a flag there that they
/// never set, so a block counts only once it has been touched, or if it is new during a pause.
void extend_streak(CUstream stream, const std::vector<Stretch>& blocks);

/// A graph is being made, which keeps its kernels' code as it finds it. Only as the call enters the
/// driver.
void stop_pausing();

/// A stream has been given other work than a kernel, or is about to be destroyed.
void note_other_work(CUstream stream, bool is_its_last);

}  // namespace streams::record::watch
