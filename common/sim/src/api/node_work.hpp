/// @file
/// Between the parameters of a node, as CUDA spells them, and its work.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// The task that calls `function`, for a stream or a graph.
[[nodiscard]] HostTask plan_host_function(cudaHostFn_t function, void* user_data);

/// The work of a kernel, a copy, a memset or a host function.
[[nodiscard]] NodeWork work_of(Task task);

/// The work of a node that records an event, or waits for it.
[[nodiscard]] NodeWork event_work(Call& call, cudaGraphNodeType type, cudaEvent_t handle);

/// The work of a node that holds no graph and no memory. Fails the call if it is not valid.
[[nodiscard]] NodeWork work_of(Call& call, const cudaGraphNodeParams& params);

/// The same in place of `old`, whose kernel stays cooperative.
[[nodiscard]] NodeWork work_after(const NodeWork& old, Call& call,
                                  const cudaGraphNodeParams& params);

/// Checks a kernel node's launch again, as cooperative or not.
void set_cooperative(NodeWork& work, bool is_cooperative);

/// Commits a call as the one that put this work into a graph.
void adopt_work(Call& call, NodeWork& work);

/// @name The general form of a node's parameters
/// @{
[[nodiscard]] cudaGraphNodeParams params_of(const NodeWork& work);
[[nodiscard]] cudaGraphNodeParams params_of(const cudaKernelNodeParams& kernel);
[[nodiscard]] cudaGraphNodeParams params_of(const cudaMemcpy3DParms& copy);
[[nodiscard]] cudaGraphNodeParams params_of(void* to, const void* from, std::size_t bytes,
                                            cudaMemcpyKind kind);
[[nodiscard]] cudaGraphNodeParams params_of(const cudaMemsetParams& fill);
[[nodiscard]] cudaGraphNodeParams params_of(const cudaHostNodeParams& function);
[[nodiscard]] cudaGraphNodeParams params_of(cudaGraph_t child);
[[nodiscard]] cudaGraphNodeParams params_of(cudaGraphNodeType type, cudaEvent_t event);
/// @}

}  // namespace streams::sim
