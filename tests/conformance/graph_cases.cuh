/// @file
/// Stream capture and graphs.
#pragma once

#include "cases.cuh"

namespace cases {

/// A new stream that is being captured.
inline cudaStream_t new_capture() {
  cudaStream_t stream = new_stream();
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  return stream;
}

/// Ends a capture, checks its size and instantiates it.
inline cudaGraphExec_t instantiate(cudaStream_t stream, std::size_t expected_nodes) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  std::size_t nodes = 0;
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes == expected_nodes);
  CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return executable;
}

/// Makes `later` wait for what is in `earlier`.
inline void order(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event = new_event(cudaEventDisableTiming);
  CUDA_CHECK(cudaEventRecord(event, earlier));
  CUDA_CHECK(cudaStreamWaitEvent(later, event, 0));
}

CASE(captured_work_runs_only_when_launched) {
  int* log = new_device();
  cudaStream_t stream = new_capture();
  append_late(stream, log, 1);
  append(stream, log, 2);
  cudaGraphExec_t graph = instantiate(stream, 2);
  EXPECT(final_value(log) == 0);
  CUDA_CHECK(cudaGraphLaunch(graph, stream));
  append(stream, log, 3);
  EXPECT(final_value(log) == 123);
}

CASE(a_capture_forks_and_joins) {
  int* log = new_device();
  cudaStream_t side = new_stream();
  cudaStream_t stream = new_capture();
  append_late(stream, log, 1);
  order(stream, side);
  append_late(side, log, 2);
  order(side, stream);
  append(stream, log, 3);
  CUDA_CHECK(cudaGraphLaunch(instantiate(stream, 3), stream));
  EXPECT(final_value(log) == 123);
}

CASE(launches_of_one_graph_follow_each_other) {
  int* log = new_device();
  cudaStream_t stream = new_capture();
  append(stream, log, 1);
  append_late(stream, log, 2);
  cudaGraphExec_t graph = instantiate(stream, 2);
  CUDA_CHECK(cudaGraphLaunch(graph, new_stream(cudaStreamNonBlocking)));
  CUDA_CHECK(cudaGraphLaunch(graph, new_stream(cudaStreamNonBlocking)));
  CUDA_CHECK(cudaGraphExecDestroy(graph));
  EXPECT(final_value(log) == 1212);
}

CASE(a_graph_copies_and_calls_the_host_at_each_launch) {
  int* on_host = new_pinned();
  int* log = new_device();
  cudaStream_t stream = new_capture();
  CUDA_CHECK(cudaLaunchHostFunc(stream, [](void* data) { ++*static_cast<int*>(data); }, on_host));
  CUDA_CHECK(cudaMemcpyAsync(log, on_host, sizeof(int), cudaMemcpyHostToDevice, stream));
  cudaGraphExec_t graph = instantiate(stream, 2);
  CUDA_CHECK(cudaGraphLaunch(graph, stream));
  CUDA_CHECK(cudaGraphLaunch(graph, stream));
  EXPECT(final_value(log) == 2);
}

CASE(the_legacy_stream_cannot_be_captured) {
  EXPECT_STATUS(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal),
                cudaErrorStreamCaptureUnsupported);
}

CASE(a_sync_invalidates_a_capture) {
  cudaStream_t stream = new_capture();
  cudaGraph_t graph = nullptr;
  cudaStreamCaptureStatus status{};
  EXPECT_STATUS(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  CUDA_CHECK(cudaStreamIsCapturing(stream, &status));
  EXPECT(status == cudaStreamCaptureStatusInvalidated);
  EXPECT_STATUS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  EXPECT_STATUS(cudaStreamSynchronize(stream), cudaSuccess);
}

CASE(a_fork_must_be_joined) {
  int* log = new_device();
  cudaStream_t side = new_stream();
  cudaStream_t stream = new_capture();
  cudaGraph_t graph = nullptr;
  order(stream, side);
  append(side, log, 1);
  EXPECT_STATUS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureUnjoined);
}

CASE(the_legacy_stream_cannot_be_used_beside_a_capture) {
  int* data = new_device();
  new_capture();
  EXPECT_STATUS(cudaMemsetAsync(data, 0, sizeof(int), cudaStreamLegacy),
                cudaErrorStreamCaptureImplicit);
}

CASE(allocating_is_refused_during_a_capture) {
  void* data = nullptr;
  new_capture();
  EXPECT_STATUS(cudaMalloc(&data, 16), cudaErrorStreamCaptureUnsupported);
}

}  // namespace cases
