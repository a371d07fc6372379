/// @file
/// Writes out the bodies that one launch's conditional nodes ran.
#pragma once

#include <cstdint>
#include <vector>

#include "record/journal.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// One run of a node in a body.
struct BodyRun {
  const ActivityEntry* record = nullptr;
  trace::GraphNode node;
};

/// Appends a node for each run, which must be by start time, between the graph's nodes `opening`
/// and `closing`. CUPTI does not tell where a round ends, so a run follows those that had ended.
void add_rounds(trace::Graph& graph, std::uint32_t opening, std::uint32_t closing,
                const std::vector<BodyRun>& runs);

}  // namespace streams::record
