/// @file
/// Assignment 06, second solution: one stream uploads each row once, and another follows it.

#include <algorithm>

#include "task.hpp"

void blur::solve(const Job& job) {
  constexpr std::size_t bands = 10;
  cudaStream_t upload = job.streams[0];
  cudaEvent_t arrived = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));

  const std::size_t band_rows = (job.rows + bands - 1) / bands;
  std::size_t sent = 0;
  for (std::size_t first = 0; first < job.rows; first += band_rows) {
    const std::size_t rows = std::min(band_rows, job.rows - first);
    const std::size_t needed = first + rows + 2;
    CUDA_CHECK(cudaMemcpyAsync(job.device_photo + sent * width, job.photo + sent * width,
                               (needed - sent) * row_bytes, cudaMemcpyHostToDevice, upload));
    sent = needed;
    CUDA_CHECK(cudaEventRecord(arrived, upload));

    cudaStream_t follow = job.streams[1 + first / band_rows % 2];
    Pixel* blurred = job.device_blurred + first * width;
    CUDA_CHECK(cudaStreamWaitEvent(follow, arrived));
    blur_rows<<<blocks_for(rows), blur_threads, 0, follow>>>(job.device_photo + first * width,
                                                             blurred, rows);
    CUDA_CHECK(cudaMemcpyAsync(job.blurred + first * width, blurred, rows * row_bytes,
                               cudaMemcpyDeviceToHost, follow));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaEventDestroy(arrived));
}
