/// @file
/// Assignment 05, reference: a pair of events around each launch, read after one sync.

#include <vector>

#include "task.hpp"

void profiler::solve(const Job& job) {
  std::vector<cudaEvent_t> starts(job.passes);
  std::vector<cudaEvent_t> stops(job.passes);
  for (std::size_t pass = 0; pass < job.passes; ++pass) {
    CUDA_CHECK(cudaEventCreate(&starts[pass]));
    CUDA_CHECK(cudaEventCreate(&stops[pass]));
    const Word settings = prepare(pass);  // Before the start: the GPU may be idle meanwhile.
    CUDA_CHECK(cudaEventRecord(starts[pass], job.stream));
    draw<<<1, frame_words, 0, job.stream>>>(settings, job.device_frame);
    CUDA_CHECK(cudaEventRecord(stops[pass], job.stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(job.stream));

  for (std::size_t pass = 0; pass < job.passes; ++pass) {
    CUDA_CHECK(cudaEventElapsedTime(&job.milliseconds[pass], starts[pass], stops[pass]));
    CUDA_CHECK(cudaEventDestroy(starts[pass]));
    CUDA_CHECK(cudaEventDestroy(stops[pass]));
  }
}
