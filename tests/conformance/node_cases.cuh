/// @file
/// Graphs that are built node by node, looked into and cloned.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "nodes.cuh"

namespace cases {

CASE(nodes_run_in_the_order_of_their_edges) {
  int* log = new_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t last = add_digit(graph, {}, log, 3);
  cudaGraphNode_t first = add_digit(graph, {}, log, 1, 30ms);
  cudaGraphNode_t middle = add_digit(graph, {add_empty(graph, {first})}, log, 2, 30ms);
  CUDA_CHECK(cudaGraphAddDependencies(graph, &middle, &last, NO_EDGE_DATA 1));
  cudaGraphExec_t executable = executable_of(graph);
  CUDA_CHECK(cudaGraphDestroy(graph));
  EXPECT(value_after(executable, log) == 123);
}

CASE(memset_copy_and_host_nodes_pass_data_on) {
  int* on_device = new_device();
  int* on_host = new_pinned();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node =
      add_copy(graph, {add_fill(graph, {}, on_device, 0x01020304)}, on_host, on_device);
  const cudaHostNodeParams increment{[](void* data) { ++*static_cast<int*>(data); }, on_host};
  CUDA_CHECK(cudaGraphAddHostNode(&node, graph, Nodes{node}.data(), 1, &increment));
  EXPECT(value_after(executable_of(graph), on_host) == 0x01020305);
}

CASE(memset_and_copy_nodes_work_on_rows) {
  constexpr std::size_t pitch = 4 * sizeof(int);
  int* on_device = new_device(12);
  int* on_host = new_pinned(4);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t fill = nullptr;
  cudaGraphNode_t copy = nullptr;
  cudaMemsetParams rows{on_device, pitch, 0x0102, 3, 4, 2};
  EXPECT_STATUS(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &rows), cudaErrorInvalidValue);
  rows.elementSize = 2;
  CUDA_CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &rows));
  cudaMemcpy3DParms corner{};
  corner.srcPtr = make_cudaPitchedPtr(on_device, pitch, pitch, 3);
  corner.srcPos = make_cudaPos(sizeof(int), 1, 0);
  corner.dstPtr = make_cudaPitchedPtr(on_host, pitch / 2, pitch / 2, 2);
  corner.extent = make_cudaExtent(pitch / 2, 2, 1);
  corner.kind = cudaMemcpyDeviceToHost;
  CUDA_CHECK(cudaGraphAddMemcpyNode(&copy, graph, &fill, 1, &corner));
  std::fill_n(on_host, 4, 7);
  EXPECT(value_after(executable_of(graph), on_host) == 0x01020102);
  EXPECT(on_host[1] == 0 && on_host[2] == 0 && on_host[3] == 0);
}

CASE(event_nodes_order_a_graph_with_other_streams) {
  int* log = new_device();
  cudaEvent_t before = new_event();
  cudaEvent_t after = new_event();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t wait = nullptr;
  cudaGraphNode_t record = nullptr;
  CUDA_CHECK(cudaGraphAddEventWaitNode(&wait, graph, nullptr, 0, before));
  cudaGraphNode_t kernel = add_digit(graph, {wait}, log, 2, 10ms);
  CUDA_CHECK(cudaGraphAddEventRecordNode(&record, graph, &kernel, 1, after));
  cudaGraphExec_t executable = executable_of(graph);
  cudaStream_t other = new_stream(cudaStreamNonBlocking);
  append_late(other, log, 1);
  CUDA_CHECK(cudaEventRecord(before, other));
  CUDA_CHECK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
  CUDA_CHECK(cudaStreamWaitEvent(other, after, 0));
  append(other, log, 3);
  EXPECT(final_value(log) == 123);
}

CASE(a_child_graph_is_a_clone_that_runs_as_one_node) {
  int* log = new_device();
  cudaGraph_t child = new_graph();
  cudaGraphNode_t end = add_digit(child, {add_digit(child, {}, log, 2)}, log, 3, 30ms);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = add_digit(graph, {}, log, 1, 30ms);
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddChildGraphNode(&node, graph, &first, 1, child));
  add_digit(graph, {node}, log, 4);
  add_digit(child, {end}, log, 9);
  cudaGraph_t embedded = nullptr;
  std::size_t count = 0;
  CUDA_CHECK(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  CUDA_CHECK(cudaGraphGetNodes(embedded, nullptr, &count));
  EXPECT(count == 2);
  EXPECT(value_after(executable_of(graph), log) == 1234);
}

CASE(a_graph_lists_its_nodes_and_edges) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t root = add_empty(graph, {});
  cudaGraphNode_t leaf = add_digit(graph, {root}, new_device(), 1);
  Nodes from(2, leaf);
  Nodes to(2, leaf);
  std::size_t count = 2;
  CUDA_CHECK(cudaGraphGetEdges(graph, from.data(), to.data(), NO_EDGE_DATA & count));
  EXPECT(count == 1 && from == Nodes{root, nullptr} && to == Nodes{leaf, nullptr});
  CUDA_CHECK(cudaGraphNodeGetDependencies(leaf, to.data(), NO_EDGE_DATA & count));
  EXPECT(count == 1 && to[0] == root);
  CUDA_CHECK(cudaGraphNodeGetDependentNodes(root, to.data(), NO_EDGE_DATA & count));
  EXPECT(count == 1 && to[0] == leaf);
  cudaGraphNodeType type{};
  CUDA_CHECK(cudaGraphNodeGetType(root, &type));
  EXPECT(type == cudaGraphNodeTypeEmpty);
  CUDA_CHECK(cudaGraphRemoveDependencies(graph, &root, &leaf, NO_EDGE_DATA 1));
  CUDA_CHECK(cudaGraphGetRootNodes(graph, nullptr, &count));
  EXPECT(count == 2);
}

CASE(a_graph_is_drawn_with_its_kernels_names_and_its_edges) {
  cudaGraph_t graph = new_graph();
  add_digit(graph, {add_empty(graph, {})}, new_device(), 1);
  const std::string path = "graph-" + std::to_string(getpid()) + ".dot";
  CUDA_CHECK(cudaGraphDebugDotPrint(graph, path.c_str(), 0));
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  std::remove(path.c_str());
  for (const char* part : {"digraph", "append_digit", "->"})
    EXPECT(text.find(part) != std::string::npos);
  EXPECT_STATUS(cudaGraphDebugDotPrint(graph, "no/such/folder/graph.dot", 0),
                cudaErrorOperatingSystem);
}

CASE(an_edge_is_there_once_or_not_at_all) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t root = add_empty(graph, {});
  cudaGraphNode_t leaf = add_empty(graph, {root});
  cudaGraphNode_t foreign = add_empty(new_graph(), {});
  cudaGraphNode_t node = nullptr;
  EXPECT_STATUS(cudaGraphAddDependencies(graph, &root, &leaf, NO_EDGE_DATA 1),
                cudaErrorInvalidValue);
  EXPECT_STATUS(cudaGraphRemoveDependencies(graph, &leaf, &root, NO_EDGE_DATA 1),
                cudaErrorInvalidValue);
  EXPECT_STATUS(cudaGraphAddDependencies(graph, &foreign, &leaf, NO_EDGE_DATA 1),
                cudaErrorInvalidValue);
  EXPECT_STATUS(cudaGraphAddEmptyNode(&node, graph, Nodes(2, root).data(), 2),
                cudaErrorInvalidValue);
}

CASE(a_cycle_never_runs) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t root = add_empty(graph, {});
  cudaGraphNode_t leaf = add_empty(graph, {root});
  cudaGraphExec_t executable = nullptr;
  EXPECT(cudaGraphAddDependencies(graph, &leaf, &root, NO_EDGE_DATA 1) != cudaSuccess ||
         cudaGraphInstantiate(&executable, graph, 0) != cudaSuccess);
}

CASE(a_clone_changes_apart_from_its_original) {
  int* log = new_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = add_digit(graph, {}, log, 1);
  add_digit(graph, {first}, log, 2);
  cudaGraph_t clone = nullptr;
  cudaGraphNode_t twin = nullptr;
  CUDA_CHECK(cudaGraphClone(&clone, graph));
  CUDA_CHECK(cudaGraphNodeFindInClone(&twin, first, clone));
  CUDA_CHECK(cudaGraphDestroyNode(twin));
  EXPECT_STATUS(cudaGraphNodeFindInClone(&twin, first, clone), cudaErrorInvalidValue);
  EXPECT(value_after(executable_of(graph), log) == 12);
  EXPECT(value_after(executable_of(clone), log) == 122);
}

CASE(a_captured_node_is_read_and_changed_like_any_other) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append(stream, log, 1);
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  cudaKernelNodeParams params{};
  CUDA_CHECK(cudaGraphGetNodes(graph, &node, &count));
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &params));
  EXPECT(params.gridDim.x == 1 && *static_cast<int*>(params.kernelParams[1]) == 1);
  int digit = 5;
  lab::WorkTime delay = 30ms;
  void* arguments[] = {static_cast<void*>(&log), &digit, &delay};
  params.kernelParams = arguments;
  CUDA_CHECK(cudaGraphKernelNodeSetParams(node, &params));
  add_digit(graph, {node}, log, 6);
  EXPECT(value_after(executable_of(graph), log) == 56);
}

CASE(a_capture_adds_to_a_graph_that_exists) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = add_digit(graph, {}, log, 1, 30ms);
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1,
                                           cudaStreamCaptureModeGlobal));
  append(stream, log, 2);
  cudaGraph_t result = nullptr;
  CUDA_CHECK(cudaStreamEndCapture(stream, &result));
  EXPECT(result == graph && value_after(executable_of(graph), log) == 12);
}

CASE(a_node_is_put_into_a_running_capture) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  EXPECT_STATUS(cudaStreamUpdateCaptureDependencies(stream, nullptr, NO_EDGE_DATA 0,
                                                    cudaStreamSetCaptureDependencies),
                cudaErrorIllegalState);
  static_cast<void>(cudaGetLastError());
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append_late(stream, log, 1);
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 0;
  CUDA_CHECK(
      cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, NO_EDGE_DATA & count));
  EXPECT(status == cudaStreamCaptureStatusActive && count == 1);
  cudaGraphNode_t node = add_digit(graph, {*last}, log, 2, 30ms);
  add_empty(graph, {});  // It need not be joined, since it was not captured.
  CUDA_CHECK(cudaStreamUpdateCaptureDependencies(stream, &node, NO_EDGE_DATA 1,
                                                 cudaStreamSetCaptureDependencies));
  append(stream, log, 3);
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  EXPECT(value_after(executable_of(graph), log) == 123);
}

}  // namespace cases
