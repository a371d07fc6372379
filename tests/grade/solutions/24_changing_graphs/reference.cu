/// @file
/// Assignment 24, reference: a graph for each number of passes; a frame changes two of its nodes.

#include <map>

#include "task.hpp"

namespace {

struct Chain {
  cudaGraph_t graph = nullptr;  ///< Kept, since its nodes name those of the executable.
  cudaGraphExec_t executable = nullptr;
  cudaGraphNode_t first = nullptr;
  cudaGraphNode_t last = nullptr;
};

template <typename Kernel>
cudaKernelNodeParams call_of(Kernel* kernel, void** arguments) {
  return {reinterpret_cast<void*>(kernel), 1, camera::pixel_count, 0, arguments, nullptr};
}

Chain build(const cudaKernelNodeParams& first, const cudaKernelNodeParams& middle, int passes,
            const cudaKernelNodeParams& last) {
  Chain chain;
  CUDA_CHECK(cudaGraphCreate(&chain.graph, 0));
  CUDA_CHECK(cudaGraphAddKernelNode(&chain.first, chain.graph, nullptr, 0, &first));
  cudaGraphNode_t tail = chain.first;
  for (int pass = 0; pass < passes; ++pass) {
    cudaGraphNode_t before = tail;
    CUDA_CHECK(cudaGraphAddKernelNode(&tail, chain.graph, &before, 1, &middle));
  }
  CUDA_CHECK(cudaGraphAddKernelNode(&chain.last, chain.graph, &tail, 1, &last));
  CUDA_CHECK(cudaGraphInstantiate(&chain.executable, chain.graph));
  return chain;
}

}  // namespace

void camera::solve(const Job& job) {
  std::map<int, Chain> chains;
  for (std::size_t i = 0; i < job.frames; ++i) {
    Frame frame = next_frame(i);
    Word* image = job.image;
    Word* level = job.levels + i;
    void* exposing[] = {static_cast<void*>(&frame.sensor), &frame.gain, static_cast<void*>(&image)};
    void* metering[] = {static_cast<void*>(&image), static_cast<void*>(&level)};
    const cudaKernelNodeParams first = call_of(expose, exposing);
    const cudaKernelNodeParams last = call_of(meter, metering);

    Chain& chain = chains[frame.passes];
    if (chain.graph == nullptr) {
      void* denoising[] = {static_cast<void*>(&image)};
      chain = build(first, call_of(denoise, denoising), frame.passes, last);
    }
    CUDA_CHECK(cudaGraphExecKernelNodeSetParams(chain.executable, chain.first, &first));
    CUDA_CHECK(cudaGraphExecKernelNodeSetParams(chain.executable, chain.last, &last));
    CUDA_CHECK(cudaGraphLaunch(chain.executable, job.stream));
    CUDA_CHECK(cudaStreamSynchronize(job.stream));
  }
  for (const auto& [passes, chain] : chains) {
    CUDA_CHECK(cudaGraphExecDestroy(chain.executable));
    CUDA_CHECK(cudaGraphDestroy(chain.graph));
  }
}
