/// @file
/// Lets a timed run's advice rest on what a watched run of the same program saw.
#pragma once

#include "trace/trace.hpp"

namespace streams::record {

/// Gives the work of `timed` the bytes that it touched in `watched`, at that run's addresses. Does
/// nothing unless `watched` is complete, and both issued the same work in the same order.
void lend_accesses(const trace::Trace& watched, trace::Trace& timed);

}  // namespace streams::record
