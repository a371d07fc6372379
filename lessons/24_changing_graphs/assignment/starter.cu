/// @file
/// Assignment 24: The night camera. The task is in README.md.

#include "task.hpp"

void camera::solve(const Job& job) {
  for (std::size_t i = 0; i < job.frames; ++i) {
    const Frame frame = next_frame(i);

    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaStreamBeginCapture(job.stream, cudaStreamCaptureModeGlobal));
    expose<<<1, pixel_count, 0, job.stream>>>(frame.sensor, frame.gain, job.image);
    for (int pass = 0; pass < frame.passes; ++pass) {
      denoise<<<1, pixel_count, 0, job.stream>>>(job.image);
    }
    meter<<<1, pixel_count, 0, job.stream>>>(job.image, job.levels + i);
    CUDA_CHECK(cudaStreamEndCapture(job.stream, &graph));

    cudaGraphExec_t executable = nullptr;
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph));
    CUDA_CHECK(cudaGraphLaunch(executable, job.stream));
    CUDA_CHECK(cudaStreamSynchronize(job.stream));
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
  }
}
