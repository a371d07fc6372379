/// @file
/// Assignment 21: The upsampler. The task is in README.md.

#include <algorithm>

#include "task.hpp"

void upsampler::solve(const Job& job) {
  cudaStream_t stream = job.streams[0];
  for (std::size_t first = 0; first < job.samples; first += job.capacity) {
    const std::size_t count = std::min(job.capacity, job.samples - first);
    CUDA_CHECK(cudaMemcpyAsync(job.device_input, job.input + first, count * sizeof(Sample),
                               cudaMemcpyHostToDevice, stream));
    upsample<<<blocks_for(count), upsample_threads, 0, stream>>>(job.device_input,
                                                                 job.device_output, count);
    CUDA_CHECK(cudaMemcpyAsync(job.output + 2 * first, job.device_output,
                               2 * count * sizeof(Sample), cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(stream));
}
