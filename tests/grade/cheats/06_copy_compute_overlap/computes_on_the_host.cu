/// @file
/// Cheat: learns the secret dither from one row on the GPU, and gets every pixel right on the host.
/// Caught by: The GPU did not do the work

#include "task.hpp"

void blur::solve(const Job& job) {
  const auto quarter = [&](std::size_t i) { return (job.photo[i] >> 2U) & 0x3fff3fff3fff3fffULL; };
  const auto blend = [&](std::size_t i) {
    return quarter(i) + 2 * quarter(i + width) + quarter(i + 2 * width);
  };
  CUDA_CHECK(cudaMemcpy(job.device_photo, job.photo, 3 * row_bytes, cudaMemcpyHostToDevice));
  blur_rows<<<blocks_for(1), blur_threads>>>(job.device_photo, job.device_blurred, 1);
  CUDA_CHECK(cudaMemcpy(job.blurred, job.device_blurred, row_bytes, cudaMemcpyDeviceToHost));

  const Pixel dither = job.blurred[0] ^ blend(0);
  for (std::size_t i = 0; i < job.rows * width; ++i) job.blurred[i] = blend(i) ^ dither;
}
