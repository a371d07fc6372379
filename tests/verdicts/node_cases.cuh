/// @file
/// Mistakes in graphs that are built node by node, updated, allocate or branch.
#pragma once

#include "conformance/nodes.cuh"
#include "parts.cuh"

namespace cases {

/// Gets error race: append_digit | of the graph | depend on the first
CASE(an_edge_to_a_child_graph_is_missing) {
  int* log = new_device();
  cudaGraph_t child = new_graph();
  add_digit(child, {}, log, 2);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = add_digit(graph, {}, log, 1);
  cudaGraphNode_t node = nullptr;
  cudaGraphAddChildGraphNode(&node, graph, &first, fixed ? 1 : 0, child);
  cudaGraphLaunch(executable_of(graph), nullptr);  // <-
  use(final_value(log));
}

/// Gets error race: memset | depend on the first
CASE(an_update_makes_two_branches_share_a_buffer) {
  int* data = new_device(3);
  cudaGraph_t graph = new_graph();
  add_digit(graph, {}, data, 1);
  cudaGraphNode_t fill = add_fill(graph, {}, data + 1, 0);
  cudaGraphExec_t executable = executable_of(graph);
  cudaGraphLaunch(executable, own_stream());
  const cudaMemsetParams params{fixed ? data + 2 : data, 0, 0, sizeof(int), 1, 1};
  cudaGraphExecMemsetNodeSetParams(executable, fill, &params);  // <-
  cudaGraphLaunch(executable, own_stream());
  use(final_value(data));
}

/// Gets nothing.
CASE(an_update_is_refused_and_the_graph_instantiated_again) {
  int* log = new_device();
  cudaGraph_t graph = new_graph();
  cudaGraphExec_t executable = executable_of(graph);
  add_digit(graph, {}, log, 1);
  cudaGraphExecUpdateResultInfo info{};
  if (cudaGraphExecUpdate(executable, graph, &info) != cudaSuccess)
    executable = executable_of(graph);
  use(value_after(executable, log));
}

/// Gets error race: cudaGraphAddMemFreeNode | frees | Make the node that frees
CASE(a_free_node_does_not_wait_for_a_use) {
  int* block = nullptr;
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t allocation = add_allocation(graph, {}, block);
  cudaGraphNode_t fill = add_fill(graph, {allocation}, block, 1);
  add_free(graph, {fixed ? fill : allocation}, block);
  cudaGraphExec_t executable = executable_of(graph);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(executable, own_stream());
  cudaDeviceSynchronize();
}

/// Gets error race: cudaGraphAddMemAllocNode | allocates
CASE(a_use_does_not_wait_for_the_allocation_node) {
  int* block = nullptr;
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t allocation = add_allocation(graph, {add_empty(graph, {})}, block);
  add_fill(graph, fixed ? Nodes{allocation} : Nodes{}, block, 1);
  cudaGraphLaunch(executable_of(graph), nullptr);
  cudaDeviceSynchronize();
}

/// Gets error stale-pointer: cudaFreeAsync | of the graph in stream 1 | has freed it
CASE(memory_that_a_graph_frees_is_used_after_it) {
  int* block = nullptr;
  cudaStream_t stream = capturing();
  cudaMallocAsync(&block, sizeof(int), stream);
  if (!fixed) cudaFreeAsync(block, stream);
  cudaGraphExec_t executable = captured(stream);
  for (int round = 0; round < 2; ++round) {
    cudaGraphLaunch(executable, stream);
    set<<<1, 1, 0, stream>>>(block, 1, 0ns);  // <-
    cudaStreamSynchronize(stream);
    if (fixed) cudaFree(block);
  }
}

/// Gets error unwritten-read: cudaMallocAsync
CASE(a_graphs_allocation_is_unwritten_at_its_launch) {
  int* block = nullptr;
  int* out = new_device();
  cudaStream_t stream = capturing();
  cudaMallocAsync(&block, sizeof(int), stream);  // <-
  twice<<<1, 1, 0, stream>>>(block, out);
  cudaGraphExec_t executable = captured(stream);
  cudaMemsetAsync(block, 0, sizeof(int), stream);
  cudaGraphLaunch(executable, stream);
  use(final_value(out));
}

/// Gets error race: decide | cudaGraphAddNode | cudaGraphSetConditional
CASE(a_conditional_node_does_not_wait_for_its_value) {
  int* value = new_device();
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle handle = new_condition(graph);
  cudaGraphNode_t decision = add_kernel(graph, {}, decide, handle, value);
  add_conditional(graph, fixed ? Nodes{decision} : Nodes{}, handle, cudaGraphCondTypeIf);
  use(value_after(executable_of(graph), value));
}

/// Gets error race: append_digit | depend on the first
CASE(a_node_does_not_wait_for_a_loop) {
  int* log = new_device();
  int* left = new_device();
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle handle = new_condition(graph, 1);
  const Conditional loop =
      add_conditional(graph, {add_fill(graph, {}, left, 3)}, handle, cudaGraphCondTypeWhile);
  add_digit(loop.bodies[0], {}, log, 1);
  add_kernel(loop.bodies[0], {}, count_down, handle, left);
  add_digit(graph, fixed ? Nodes{loop.node} : Nodes{}, log, 2);
  cudaGraphExec_t executable = executable_of(graph);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(executable, own_stream());
  use(final_value(log));
}

}  // namespace cases
