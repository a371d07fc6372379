/// @file
/// Gets the device's records out of CUPTI's buffers, however the process ends.
#pragma once

namespace streams::record {

/// Flushes four times a second, at exit, and before a signal that the program does not handle ends
/// it. `_exit` and SIGKILL leave no such chance: they lose the times since the last flush.
void start_flushing();

}  // namespace streams::record
