/// @file
/// Replays a journal's calls.
#pragma once

#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// Adds the calls, the streams, events, allocations, graphs and sites that they name, and the
/// operations that they issued.
/// @param journal Its calls must be in order of entry; a call's id is its index there.
void add_calls(const Journal& journal, trace::Trace& trace);

}  // namespace streams::record
