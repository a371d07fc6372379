/// @file
/// Orders the runs of a conditional node's bodies as they were seen to run.
#include "graph_rounds.hpp"

#include <algorithm>

namespace streams::record {

void add_rounds(trace::Graph& graph, std::uint32_t opening, std::uint32_t closing,
                const std::vector<BodyRun>& runs) {
  const auto first = static_cast<std::uint32_t>(graph.nodes.size());
  std::vector<std::uint32_t> tails;  // The runs that no ended run follows.
  for (std::uint32_t i = 0; i < runs.size(); ++i) {
    const auto has_ended = [&](std::uint32_t earlier) {
      return runs[earlier].record->end <= runs[i].record->start;
    };
    Timestamp latest_start = 0;
    for (const std::uint32_t tail : tails) {
      if (has_ended(tail)) latest_start = runs[tail].record->start;
    }
    const auto is_followed = [&](std::uint32_t tail) {
      return runs[tail].record->end <= latest_start && runs[tail].record->start < latest_start;
    };
    tails.erase(std::remove_if(tails.begin(), tails.end(), is_followed), tails.end());
    std::vector<std::uint32_t>& after = graph.nodes.emplace_back(runs[i].node).dependencies;
    after.clear();
    for (const std::uint32_t tail : tails) {
      if (has_ended(tail)) after.push_back(first + tail);
    }
    if (after.empty()) after.push_back(opening);
    tails.push_back(i);
  }
  for (const std::uint32_t tail : tails) graph.nodes[closing].dependencies.push_back(first + tail);
}

}  // namespace streams::record
