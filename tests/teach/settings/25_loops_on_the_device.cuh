/// @file
/// A while node, for the questions of lesson 25.
#pragma once

#include "setting.cuh"

__managed__ cudaGraphConditionalHandle again;

__global__ void count_down(int* left) { cudaGraphSetConditional(again, --*left > 0); }

void make_loop(void (*issue_body)()) {
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  CUDA_CHECK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional = {again, cudaGraphCondTypeWhile, 1, nullptr};
  cudaGraphNode_t node = nullptr;
  CUDA_CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
  cudaGraph_t body = loop.conditional.phGraph_out[0];
  CUDA_CHECK(
      cudaStreamBeginCaptureToGraph(s1, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  issue_body();
  CUDA_CHECK(cudaStreamEndCapture(s1, &body));
  CUDA_CHECK(cudaGraphInstantiate(&exec, graph));
}
