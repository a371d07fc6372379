/// @file
/// What a watched run adds to a trace: the bytes that its kernels and its host touched.
#pragma once

#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// @throws support::Unavailable if the process was to be watched, and its GPU or driver refused.
void require_watchable(const Journal& journal);

/// Puts the accesses that were seen in the place of those that the kernels' arguments suggest.
/// Does nothing unless the run was watched. The trace's calls must still be in the journal's order.
void add_sights(const Journal& journal, trace::Trace& trace);

}  // namespace streams::record
