/// @file
/// What the cases on graphs that are built node by node share.
#pragma once

#include "cases.cuh"

// CUDA 13 added this argument to the calls that deal in edges.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#endif

namespace cases {

using Nodes = std::vector<cudaGraphNode_t>;

/// An empty graph.
inline cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  return graph;
}

/// Instantiates a graph.
inline cudaGraphExec_t executable_of(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

/// Launches a graph in the default stream, and returns what is in device memory afterwards.
inline int value_after(cudaGraphExec_t executable, const int* on_device) {
  CUDA_CHECK(cudaGraphLaunch(executable, nullptr));
  return final_value(on_device);
}

/// The parameters of a node that runs one thread of a kernel.
template <typename Kernel>
cudaKernelNodeParams one_thread(Kernel* kernel, void** arguments) {
  return {reinterpret_cast<void*>(kernel), dim3(1), dim3(1), 0, arguments, nullptr};
}

/// Adds such a node. The arguments must have the kernel's own types.
template <typename Kernel, typename... Arguments>
cudaGraphNode_t add_kernel(cudaGraph_t graph, const Nodes& after, Kernel* kernel,
                           Arguments... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  const cudaKernelNodeParams params = one_thread(kernel, pointers);
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &params));
  return node;
}

/// Adds a node that runs append_digit.
inline cudaGraphNode_t add_digit(cudaGraph_t graph, const Nodes& after, int* log, int digit,
                                 std::chrono::nanoseconds delay = 0ns) {
  return add_kernel(graph, after, append_digit, log, digit, lab::WorkTime(delay));
}

/// Adds a node that does nothing.
inline cudaGraphNode_t add_empty(cudaGraph_t graph, const Nodes& after) {
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
  return node;
}

/// Adds a node that copies one int.
inline cudaGraphNode_t add_copy(cudaGraph_t graph, const Nodes& after, int* to, const int* from) {
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddMemcpyNode1D(&node, graph, after.data(), after.size(), to, from,
                                      sizeof(int), cudaMemcpyDefault));
  return node;
}

/// Adds a node that sets one int.
inline cudaGraphNode_t add_fill(cudaGraph_t graph, const Nodes& after, int* to, unsigned value) {
  const cudaMemsetParams params{to, 0, value, sizeof(int), 1, 1};
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddMemsetNode(&node, graph, after.data(), after.size(), &params));
  return node;
}

/// Adds a node that allocates one int.
inline cudaGraphNode_t add_allocation(cudaGraph_t graph, const Nodes& after, int*& block) {
  cudaMemAllocNodeParams params{};
  params.poolProps.allocType = cudaMemAllocationTypePinned;
  params.poolProps.location = {cudaMemLocationTypeDevice, 0};
  params.bytesize = sizeof(int);
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddMemAllocNode(&node, graph, after.data(), after.size(), &params));
  block = static_cast<int*>(params.dptr);
  return node;
}

/// Adds a node that frees.
inline cudaGraphNode_t add_free(cudaGraph_t graph, const Nodes& after, int* block) {
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddMemFreeNode(&node, graph, after.data(), after.size(), block));
  return node;
}

/// A handle whose value each launch first sets.
inline cudaGraphConditionalHandle new_condition(cudaGraph_t graph, unsigned at_launch = 0) {
  cudaGraphConditionalHandle handle = 0;
  CUDA_CHECK(
      cudaGraphConditionalHandleCreate(&handle, graph, at_launch, cudaGraphCondAssignDefault));
  return handle;
}

/// A conditional node and its graphs.
struct Conditional {
  cudaGraphNode_t node;  ///< In the outer graph.
  cudaGraph_t* bodies;   ///< CUDA's own array.
};

/// Adds a conditional node.
inline Conditional add_conditional(cudaGraph_t graph, const Nodes& after,
                                   cudaGraphConditionalHandle handle,
                                   cudaGraphConditionalNodeType type, unsigned bodies = 1) {
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  params.conditional = {handle, type, bodies, nullptr};
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddNode(&node, graph, after.data(), NO_EDGE_DATA after.size(), &params));
  return {node, params.conditional.phGraph_out};
}

/// Gives a condition the value that is in memory.
[[maybe_unused]] static __global__ void decide(cudaGraphConditionalHandle handle,
                                               const int* value) {
  cudaGraphSetConditional(handle, *value);
}

/// Takes one off a counter, and lets a loop go on while any is left.
[[maybe_unused]] static __global__ void count_down(cudaGraphConditionalHandle handle, int* left) {
  cudaGraphSetConditional(handle, --*left > 0 ? 1 : 0);
}

}  // namespace cases
