/// @file
/// Watches only what can matter. A kernel that has no work beside it, and reaches none of the
/// host's memory, cannot race. So after a long streak of those, the patches come out until it ends.
#pragma once

#include <cuda.h>

namespace streams::record::watch {

/// Such a kernel is about to be launched in `stream`. Only as the call enters the driver.
void extend_streak(CUstream stream);

/// Something else is about to happen. Only as the call enters the driver.
/// @param for_good A graph is being made, which keeps its kernels' code as it finds it.
void end_streak(bool for_good);

/// A stream has been given other work than a kernel, or is about to be destroyed.
void note_other_work(CUstream stream, bool is_its_last);

}  // namespace streams::record::watch
