/// @file
/// Which work ended a stream's wait for a value.
#pragma once

#include <unordered_map>

#include "order/work_graph.hpp"

namespace streams::analyze {

/// By wait: the last work to have written its flag and ended by the time that the wait did. There
/// is none if the host wrote it, or a kernel that went on running.
[[nodiscard]] std::unordered_map<NodeIndex, NodeIndex> find_value_writers(const WorkGraph& graph);

}  // namespace streams::analyze
