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

/// @name Writes a description with only this node, as an executable graph has it from now on.
/// A child graph's nodes follow it.
/// @{
void describe_change(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v2& launch,
                     std::uint32_t correlation);
void describe_change(CUgraphNode node, const CUDA_MEMCPY3D& copy, std::uint32_t correlation);
void describe_change(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS& fill,
                     std::uint32_t correlation);
void describe_change(CUgraphNode node, CUgraph child, std::uint32_t correlation);
/// @}

/// Remembers a new conditional node's bodies, which no query returns.
void note_bodies(CUgraphNode node, const CUDA_CONDITIONAL_NODE_PARAMS& conditional);

}  // namespace streams::record
