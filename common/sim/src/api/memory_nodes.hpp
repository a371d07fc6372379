/// @file
/// The nodes that allocate and free, and the rules on who may free what they allocate.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// Commits the call as the one that makes a new block for a graph.
/// @param users the other devices that may use it.
[[nodiscard]] std::shared_ptr<GraphMemory> reserve_graph_memory(Call& call, std::size_t bytes,
                                                                int device,
                                                                const std::set<int>& users);

/// The work of a node that allocates.
[[nodiscard]] NodeWork allocation_work(Call& call, std::size_t bytes, int device,
                                       const std::set<int>& users);

/// The same, from a node's parameters.
[[nodiscard]] NodeWork allocation_work(Call& call, const cudaMemAllocNodeParams& params);

/// The work of a node of `graph` that frees.
[[nodiscard]] NodeWork free_work(Call& call, const void* pointer, cudaGraph_t graph);

/// Commits a call of this kind as the free of what a launch has allocated.
std::shared_ptr<GraphMemory> free_graph_memory(Call& call, Block& block, trace::CallKind kind);

/// Fails a launch that would allocate what is still allocated, or free what is not.
void check_memory_nodes(const Plan& plan, bool frees_at_launch);

/// Notes what a launch allocates and frees.
void apply_memory_nodes(const Plan& plan, trace::CallId launch);

}  // namespace streams::sim
