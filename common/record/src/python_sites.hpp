/// @file
/// The lines of a Python program behind its calls.
#pragma once

#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// Adds a site for each Python stack, and gives each call of the backward pass the line of its
/// `backward()`. The trace's calls must be the journal's, in the same order.
void add_python_sites(const Journal& journal, trace::Trace& trace);

}  // namespace streams::record
