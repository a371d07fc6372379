/// @file
/// Launches with attributes.
#pragma once

#include "newer_calls.cuh"
#include "nodes.cuh"

namespace cases {

CASE(an_urgent_launch_keeps_its_place_and_converts_its_arguments) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  append_late(stream, log, 1);
  CUDA_CHECK(launch_with(cudaLaunchAttributePriority, most_urgent(), stream, 1, append_digit, log,
                         2.0, 0ns));
  EXPECT(final_value(log) == 12);
}

CASE(a_launch_with_attributes_is_checked_like_any_other) {
  int* log = new_device();
  EXPECT_STATUS(launch_with(cudaLaunchAttributeIgnore, {}, nullptr, 0, append_digit, log, 1, 0ns),
                cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
  EXPECT(final_value(log) == 0);
}

CASE(a_captured_launch_keeps_its_priority) {
  int* log = new_device();
  cudaStream_t stream = new_stream();
  const cudaLaunchAttributeValue urgent = most_urgent();
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_CHECK(
      launch_with(cudaLaunchAttributePriority, urgent, stream, 1, append_digit, log, 1, 0ns));
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  cudaKernelNodeAttrValue value{};
  CUDA_CHECK(cudaGraphGetNodes(graph, &node, &count));
  CUDA_CHECK(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
  EXPECT(value.priority == urgent.priority);
  cudaGraphExec_t executable = executable_of(graph, cudaGraphInstantiateFlagUseNodePriority);
  EXPECT(value_after(executable, log) == 1);
  ++value.priority;
  CUDA_CHECK(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value));
  cudaGraphExecUpdateResultInfo info{};
  EXPECT_STATUS(cudaGraphExecUpdate(executable, graph, &info), cudaErrorGraphExecUpdateFailure);
}

}  // namespace cases
