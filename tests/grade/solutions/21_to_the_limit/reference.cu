/// @file
/// Assignment 21, reference: a slot for each of two streams, and chunks that start small and grow.

#include <algorithm>

#include "task.hpp"

void upsampler::solve(const Job& job) {
  constexpr std::size_t slots = 2;
  const std::size_t slot_samples = job.capacity / slots;
  // A download takes twice as long as its upload, so it can hide a larger upload of the next chunk.
  std::size_t chunk = slot_samples / 4;
  for (std::size_t first = 0, turn = 0; first < job.samples; ++turn) {
    const std::size_t count = std::min(chunk, job.samples - first);
    cudaStream_t stream = job.streams[turn % slots];
    Sample* input = job.device_input + turn % slots * slot_samples;
    Sample* output = job.device_output + turn % slots * 2 * slot_samples;

    CUDA_CHECK(cudaMemcpyAsync(input, job.input + first, count * sizeof(Sample),
                               cudaMemcpyHostToDevice, stream));
    upsample<<<blocks_for(count), upsample_threads, 0, stream>>>(input, output, count);
    CUDA_CHECK(cudaMemcpyAsync(job.output + 2 * first, output, 2 * count * sizeof(Sample),
                               cudaMemcpyDeviceToHost, stream));
    first += count;
    chunk = std::min(chunk + chunk / 2, slot_samples);
  }
  for (std::size_t i = 0; i < slots; ++i) CUDA_CHECK(cudaStreamSynchronize(job.streams[i]));
}
