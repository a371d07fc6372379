/// @file
/// Finds the calls behind each cause of delay. The replay then says whether the cause matters.
#pragma once

#include <map>
#include <vector>

#include "timing/script.hpp"

namespace streams::analyze {

/// One instance of a cause.
struct Suspect {
  const trace::Call* call = nullptr;
  NodeIndex node = no_node;   ///< The call's own work, if that is the point.
  NodeIndex other = no_node;  ///< What it waited for or held up.
  Time delay{};               ///< What it was seen to cost; 0 where another cause hides it.
};

using Suspects = std::map<FindingId, std::vector<Suspect>>;

/// Adds the suspects among one process's calls.
void find_suspects(const Script& script, Suspects& suspects);

}  // namespace streams::analyze
