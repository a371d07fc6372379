/// @file
/// Conditional nodes.
#pragma once

#include "nodes.cuh"

namespace cases {

/// Launches a node whose bodies append 1, 2 and so on, and then a kernel that appends 9, once for
/// each value of the condition. Returns all the digits.
inline int digits_for(cudaGraphConditionalNodeType type, unsigned bodies,
                      std::initializer_list<int> values) {
  int* log = new_device();
  int* value = new_pinned();
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle handle = new_condition(graph);
  const Conditional choice =
      add_conditional(graph, {add_kernel(graph, {}, decide, handle, value)}, handle, type, bodies);
  for (unsigned i = 0; i < bodies; ++i)
    add_digit(choice.bodies[i], {}, log, static_cast<int>(i) + 1, 10ms);
  add_digit(graph, {choice.node}, log, 9);
  cudaGraphExec_t executable = executable_of(graph);
  int digits = 0;
  for (const int each : values) {
    *value = each;
    digits = value_after(executable, log);
  }
  return digits;
}

CASE(an_if_node_runs_its_body_unless_the_value_is_zero) {
  EXPECT(digits_for(cudaGraphCondTypeIf, 1, {5, 0, 1}) == 19'9'19);
}

CASE(an_if_node_may_have_an_else) { EXPECT(digits_for(cudaGraphCondTypeIf, 2, {0, 2}) == 29'19); }

CASE(a_switch_node_runs_one_body_or_none) {
  EXPECT(digits_for(cudaGraphCondTypeSwitch, 3, {2, 3, 0}) == 39'9'19);
}

CASE(a_while_node_loops_anew_at_every_launch) {
  int* log = new_device();
  int* left = new_device();
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle handle = new_condition(graph, 1);
  const Conditional loop =
      add_conditional(graph, {add_fill(graph, {}, left, 3)}, handle, cudaGraphCondTypeWhile);
  add_digit(loop.bodies[0], {}, log, 1, 10ms);
  add_kernel(loop.bodies[0], {}, count_down, handle, left);
  add_digit(graph, {loop.node}, log, 2);
  cudaGraphExec_t executable = executable_of(graph);
  CUDA_CHECK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
  CUDA_CHECK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
  EXPECT(final_value(log) == 1112'1112);
}

CASE(a_loop_holds_a_captured_if) {
  int* log = new_device();
  int* left = new_device();
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle again = new_condition(graph, 1);
  const cudaGraphConditionalHandle any_left = new_condition(graph);
  cudaGraph_t body =
      add_conditional(graph, {add_fill(graph, {}, left, 3)}, again, cudaGraphCondTypeWhile)
          .bodies[0];
  cudaGraphNode_t count = add_kernel(body, {}, count_down, again, left);
  const Conditional inner = add_conditional(
      body, {add_kernel(body, {count}, decide, any_left, left)}, any_left, cudaGraphCondTypeIf);
  add_digit(body, {inner.node}, log, 2);
  cudaStream_t stream = new_stream();
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(stream, inner.bodies[0], nullptr, nullptr, 0,
                                           cudaStreamCaptureModeGlobal));
  append_late(stream, log, 1);
  CUDA_CHECK(cudaStreamEndCapture(stream, nullptr));
  EXPECT(value_after(executable_of(graph), log) == 12'12'2);
}

CASE(a_conditional_body_cannot_call_the_host) {
  cudaGraph_t graph = new_graph();
  cudaGraph_t body =
      add_conditional(graph, {}, new_condition(graph), cudaGraphCondTypeIf).bodies[0];
  const cudaHostNodeParams nothing{[](void*) {}, nullptr};
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  EXPECT(cudaGraphAddHostNode(&node, body, nullptr, 0, &nothing) != cudaSuccess ||
         cudaGraphInstantiate(&executable, graph, 0) != cudaSuccess);
}

CASE(a_graph_with_a_conditional_node_cannot_be_cloned) {
  cudaGraph_t graph = new_graph();
  cudaGraph_t clone = nullptr;
  add_conditional(graph, {}, new_condition(graph), cudaGraphCondTypeIf);
  EXPECT(cudaGraphClone(&clone, graph) != cudaSuccess);
}

}  // namespace cases
