/// @file
/// Memory that graphs allocate and free.
#pragma once

#include "nodes.cuh"

namespace cases {

/// A graph that allocates an int, sets it to 7 and leaves it allocated.
inline cudaGraph_t allocating_graph(int*& block) {
  needs(attribute(cudaDevAttrMemoryPoolsSupported) != 0, "memory pools");
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t allocation = add_allocation(graph, {}, block);
  add_fill(graph, {allocation}, block, 7);
  return graph;
}

CASE(a_captured_allocation_is_made_at_every_launch) {
  needs(attribute(cudaDevAttrMemoryPoolsSupported) != 0, "memory pools");
  int* result = new_device();
  int* block = nullptr;
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_CHECK(cudaMallocAsync(&block, sizeof(int), stream));
  CUDA_CHECK(cudaMemcpyAsync(block, result, sizeof(int), cudaMemcpyDefault, stream));
  append(stream, block, 4);
  CUDA_CHECK(cudaMemcpyAsync(result, block, sizeof(int), cudaMemcpyDefault, stream));
  CUDA_CHECK(cudaFreeAsync(block, stream));
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphNode_t root = nullptr;
  std::size_t count = 1;
  cudaMemAllocNodeParams params{};
  CUDA_CHECK(cudaGraphGetRootNodes(graph, &root, &count));
  CUDA_CHECK(cudaGraphMemAllocNodeGetParams(root, &params));
  EXPECT(params.dptr == block && params.bytesize == sizeof(int));
  cudaGraphExec_t executable = executable_of(graph);
  EXPECT(value_after(executable, result) == 4);
  EXPECT(value_after(executable, result) == 44);
}

CASE(what_a_graph_allocates_is_freed_before_its_next_launch) {
  int* block = nullptr;
  cudaGraphExec_t executable = executable_of(allocating_graph(block));
  cudaGraph_t freeing = new_graph();
  add_free(freeing, {}, block);
  EXPECT(value_after(executable, block) == 7);
  EXPECT_STATUS(cudaGraphLaunch(executable, nullptr), cudaErrorInvalidValue);
  CUDA_CHECK(cudaFree(block));
  EXPECT(value_after(executable, block) == 7);
  CUDA_CHECK(cudaFreeAsync(block, nullptr));
  EXPECT(value_after(executable, block) == 7);
  CUDA_CHECK(cudaGraphLaunch(executable_of(freeing), nullptr));
  EXPECT(value_after(executable, block) == 7);
}

CASE(a_launch_frees_what_the_last_one_left_if_asked_to) {
  int* block = nullptr;
  cudaGraphExec_t executable =
      executable_of(allocating_graph(block), cudaGraphInstantiateFlagAutoFreeOnLaunch);
  EXPECT(value_after(executable, block) == 7);
  EXPECT(value_after(executable, block) == 7);
}

CASE(an_allocation_outlives_its_graph) {
  int* block = nullptr;
  cudaGraph_t graph = allocating_graph(block);
  cudaGraphExec_t executable = executable_of(graph);
  CUDA_CHECK(cudaGraphLaunch(executable, nullptr));
  CUDA_CHECK(cudaGraphExecDestroy(executable));
  CUDA_CHECK(cudaGraphDestroy(graph));
  EXPECT(final_value(block) == 7);
  CUDA_CHECK(cudaFree(block));
}

CASE(a_free_node_takes_a_graphs_allocation_once) {
  int* block = nullptr;
  cudaGraph_t graph = allocating_graph(block);
  cudaGraphNode_t node = nullptr;
  EXPECT_STATUS(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, new_device()),
                cudaErrorInvalidValue);
  cudaGraphNode_t allocation = add_allocation(graph, {}, block);
  add_free(graph, {allocation}, block);
  EXPECT_STATUS(cudaGraphAddMemFreeNode(&node, graph, &allocation, 1, block),
                cudaErrorInvalidValue);
  EXPECT(cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, block) != cudaSuccess);
}

CASE(a_graph_with_memory_nodes_exists_once) {
  int* block = nullptr;
  cudaGraph_t graph = allocating_graph(block);
  cudaGraph_t clone = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t second = nullptr;
  EXPECT(cudaGraphClone(&clone, graph) != cudaSuccess);
  EXPECT(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph) != cudaSuccess);
  cudaGraphExec_t first = executable_of(graph);
  EXPECT(cudaGraphInstantiate(&second, graph, 0) != cudaSuccess);
  CUDA_CHECK(cudaGraphExecDestroy(first));
  EXPECT(value_after(executable_of(graph), block) == 7);
}

}  // namespace cases
