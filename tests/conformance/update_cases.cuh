/// @file
/// Updates of executable graphs.
#pragma once

#include "nodes.cuh"

namespace cases {

/// A graph that appends two digits, the second of them late.
inline cudaGraph_t two_digits(int* log, int first, int second) {
  cudaGraph_t graph = new_graph();
  add_digit(graph, {add_digit(graph, {}, log, first)}, log, second, 30ms);
  return graph;
}

CASE(an_update_changes_only_later_launches_which_still_wait) {
  int* log = new_device();
  cudaGraphExec_t executable = executable_of(two_digits(log, 1, 2));
  CUDA_CHECK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
  cudaGraphExecUpdateResultInfo info{};
  CUDA_CHECK(cudaGraphExecUpdate(executable, two_digits(log, 3, 4), &info));
  EXPECT(info.result == cudaGraphExecUpdateSuccess);
  CUDA_CHECK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
  EXPECT(final_value(log) == 1234);
}

CASE(an_update_pairs_nodes_by_their_edges) {
  int* log = new_device();
  cudaGraphExec_t executable = executable_of(two_digits(log, 1, 2));
  cudaGraph_t backwards = new_graph();
  cudaGraphNode_t second = add_digit(backwards, {}, log, 4);
  cudaGraphNode_t first = add_digit(backwards, {}, log, 3);
  CUDA_CHECK(cudaGraphAddDependencies(backwards, &first, &second, NO_EDGE_DATA 1));
  cudaGraphExecUpdateResultInfo info{};
  CUDA_CHECK(cudaGraphExecUpdate(executable, backwards, &info));
  EXPECT(value_after(executable, log) == 34);
}

CASE(a_refused_update_says_why_and_changes_nothing) {
  int* log = new_device();
  cudaGraphExec_t executable = executable_of(two_digits(log, 1, 2));
  cudaGraphExecUpdateResultInfo info{};
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t fill = add_fill(graph, {}, log, 9);
  EXPECT_STATUS(cudaGraphExecUpdate(executable, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT(info.result == cudaGraphExecUpdateErrorTopologyChanged && info.errorNode == nullptr);
  cudaGraphNode_t kernel = add_digit(graph, {}, log, 9);
  EXPECT_STATUS(cudaGraphExecUpdate(executable, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT(info.result == cudaGraphExecUpdateErrorTopologyChanged);
  CUDA_CHECK(cudaGraphAddDependencies(graph, &fill, &kernel, NO_EDGE_DATA 1));
  EXPECT_STATUS(cudaGraphExecUpdate(executable, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT(info.result == cudaGraphExecUpdateErrorNodeTypeChanged && info.errorNode == fill);
  EXPECT(value_after(executable, log) == 12);
}

CASE(one_node_is_changed_in_the_executable_graph_alone) {
  int* log = new_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = add_digit(graph, {}, log, 1);
  cudaGraphExec_t executable = executable_of(graph);
  int digit = 2;
  lab::WorkTime delay = 0ns;
  void* arguments[] = {static_cast<void*>(&log), &digit, &delay};
  const cudaKernelNodeParams params = one_thread(append_digit, arguments);
  CUDA_CHECK(cudaGraphExecKernelNodeSetParams(executable, node, &params));
  digit = 9;
  EXPECT(value_after(executable, log) == 2);
  EXPECT(value_after(executable_of(graph), log) == 21);
  cudaGraphNode_t later = add_digit(graph, {}, log, 1);
  EXPECT_STATUS(cudaGraphExecKernelNodeSetParams(executable, later, &params),
                cudaErrorInvalidValue);
}

CASE(memsets_copies_and_host_functions_get_new_parameters) {
  int* data = new_device(2);
  int* on_host = new_pinned(2);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t fill = add_fill(graph, {}, data, 1);
  cudaGraphNode_t copy = add_copy(graph, {fill}, on_host, data);
  cudaGraphNode_t function = nullptr;
  cudaHostNodeParams twice{[](void* value) { *static_cast<int*>(value) *= 2; }, on_host};
  CUDA_CHECK(cudaGraphAddHostNode(&function, graph, &copy, 1, &twice));
  cudaGraphExec_t executable = executable_of(graph);
  const cudaMemsetParams five{data + 1, 0, 5, sizeof(int), 1, 1};
  twice.userData = on_host + 1;
  CUDA_CHECK(cudaGraphExecMemsetNodeSetParams(executable, fill, &five));
  CUDA_CHECK(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, on_host + 1, data + 1,
                                                sizeof(int), cudaMemcpyDefault));
  CUDA_CHECK(cudaGraphExecHostNodeSetParams(executable, function, &twice));
  EXPECT(value_after(executable, on_host + 1) == 10 && on_host[0] == 0);
  CUDA_CHECK(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, data, data + 1, sizeof(int),
                                                cudaMemcpyDefault));
}

CASE(a_child_graph_is_updated) {
  int* log = new_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, two_digits(log, 1, 2)));
  cudaGraphExec_t executable = executable_of(graph);
  CUDA_CHECK(cudaGraphExecChildGraphNodeSetParams(executable, node, two_digits(log, 3, 4)));
  EXPECT(value_after(executable, log) == 34);
}

CASE(a_record_node_gets_another_event) {
  int* log = new_device();
  cudaEvent_t event = new_event();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t kernel = add_digit(graph, {}, log, 1, 30ms);
  cudaGraphNode_t record = nullptr;
  CUDA_CHECK(cudaGraphAddEventRecordNode(&record, graph, &kernel, 1, new_event()));
  cudaGraphExec_t executable = executable_of(graph);
  CUDA_CHECK(cudaGraphExecEventRecordNodeSetEvent(executable, record, event));
  CUDA_CHECK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
  CUDA_CHECK(cudaEventSynchronize(event));
  append(new_stream(cudaStreamNonBlocking), log, 2);
  EXPECT(final_value(log) == 12);
}

CASE(a_disabled_node_is_empty_but_keeps_its_edges) {
  int* log = new_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t middle = add_digit(graph, {add_digit(graph, {}, log, 1, 30ms)}, log, 2);
  add_digit(graph, {middle}, log, 3);
  cudaGraphExec_t executable = executable_of(graph);
  unsigned is_enabled = 1;
  CUDA_CHECK(cudaGraphNodeSetEnabled(executable, middle, 0));
  CUDA_CHECK(cudaGraphNodeGetEnabled(executable, middle, &is_enabled));
  EXPECT(is_enabled == 0 && value_after(executable, log) == 13);
  CUDA_CHECK(cudaGraphNodeSetEnabled(executable, middle, 1));
  EXPECT(value_after(executable, log) == 13123);
}

}  // namespace cases
