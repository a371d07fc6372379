/// @file
/// Collects what a trace lacks, so that each lack is told once.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "trace/trace.hpp"

namespace streams::record {

/// Adds a gap unless the trace has the very same one.
inline void add_gap(trace::Trace& trace, trace::GapKind kind, std::string detail) {
  const auto same = [&](const trace::Gap& gap) { return gap.detail == detail; };
  if (std::none_of(trace.gaps.begin(), trace.gaps.end(), same)) {
    trace.gaps.push_back({kind, std::move(detail)});
  }
}

}  // namespace streams::record
