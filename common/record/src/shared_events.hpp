/// @file
/// Interprocess events, whose records and waits lie in different journals.
#pragma once

#include "trace/trace.hpp"

namespace streams::record {

/// Gives each record of such an event an id of its own, and each wait that of the record that it
/// binds to. Processes are judged one by one, so where that record is another process's and itself
/// comes after one of the waiter's, the wait gets the id of that.
/// @param trace Normalized, with all its processes.
void bind_shared_events(trace::Trace& trace);

}  // namespace streams::record
