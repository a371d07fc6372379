/// @file
/// Assignment 06: Motion blur in bands. The task is in README.md.

#include "task.hpp"

void blur::solve(const Job& job) {
  cudaStream_t stream = job.streams[0];
  CUDA_CHECK(cudaMemcpyAsync(job.device_photo, job.photo, (job.rows + 2) * row_bytes,
                             cudaMemcpyHostToDevice, stream));
  blur_rows<<<blocks_for(job.rows), blur_threads, 0, stream>>>(job.device_photo, job.device_blurred,
                                                               job.rows);
  CUDA_CHECK(cudaMemcpyAsync(job.blurred, job.device_blurred, job.rows * row_bytes,
                             cudaMemcpyDeviceToHost, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
}
