/// @file
/// Turns a graph into what its launches run.
#pragma once

#include "api/graph.hpp"

namespace streams::sim {

/// Also loads the graph's kernels. Fails the call if it has a cycle, or a node where none may be.
[[nodiscard]] Plan plan_of(const Graph& graph, bool uses_priorities);

}  // namespace streams::sim
