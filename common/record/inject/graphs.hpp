/// @file
/// Describes graphs: their launches are single calls, whose parts only the graph itself knows.
#pragma once

#include <cstdint>

#include "cupti_versions.hpp"

namespace streams::record {

/// Writes the nodes and edges of `graph`, with child graphs flattened. Writes nothing in passive
/// mode, or if the driver will not tell.
/// @param correlation Of the call that has just made an executable graph from it.
void describe_graph(CUgraph graph, std::uint32_t correlation);

/// Handles `CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED`.
void note_cloned_node(const CUpti_ResourceData& resource);

}  // namespace streams::record
