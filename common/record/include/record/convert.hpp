/// @file
/// From a journal to a trace.
#pragma once

#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// The normalized trace of one process. Everything that the journal lacks is among its gaps. Its
/// sites hold return addresses; see resolve_sites().
[[nodiscard]] trace::Trace to_trace(Journal journal);

}  // namespace streams::record
