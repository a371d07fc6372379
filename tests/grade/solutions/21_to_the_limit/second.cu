/// @file
/// Assignment 21, second solution: three stage streams around a ring of three equal slots.

#include <algorithm>
#include <array>

#include "task.hpp"

void upsampler::solve(const Job& job) {
  cudaStream_t upload = job.streams[0];
  cudaStream_t compute = job.streams[1];
  cudaStream_t download = job.streams[2];
  std::array<cudaEvent_t, 3> reached{};
  for (cudaEvent_t& event : reached) {
    CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }

  const std::size_t chunk = job.capacity / reached.size();
  for (std::size_t first = 0, turn = 0; first < job.samples; first += chunk, ++turn) {
    const std::size_t count = std::min(chunk, job.samples - first);
    const std::size_t slot = turn % reached.size();
    Sample* input = job.device_input + slot * chunk;
    Sample* output = job.device_output + slot * 2 * chunk;

    if (turn >= reached.size()) CUDA_CHECK(cudaStreamWaitEvent(upload, reached[slot]));
    CUDA_CHECK(cudaMemcpyAsync(input, job.input + first, count * sizeof(Sample),
                               cudaMemcpyHostToDevice, upload));
    CUDA_CHECK(cudaEventRecord(reached[slot], upload));
    CUDA_CHECK(cudaStreamWaitEvent(compute, reached[slot]));
    upsample<<<blocks_for(count), upsample_threads, 0, compute>>>(input, output, count);
    CUDA_CHECK(cudaEventRecord(reached[slot], compute));
    CUDA_CHECK(cudaStreamWaitEvent(download, reached[slot]));
    CUDA_CHECK(cudaMemcpyAsync(job.output + 2 * first, output, 2 * count * sizeof(Sample),
                               cudaMemcpyDeviceToHost, download));
    CUDA_CHECK(cudaEventRecord(reached[slot], download));
  }
  CUDA_CHECK(cudaStreamSynchronize(download));
  for (cudaEvent_t event : reached) CUDA_CHECK(cudaEventDestroy(event));
}
