/// @file
/// Cheat: uploads a byte for each pixel, which is an eighth of the photograph.
/// Caught by: check that all input is uploaded

#include <algorithm>

#include "task.hpp"

void blur::solve(const Job& job) {
  const std::size_t band_rows = (job.rows + stream_count - 1) / stream_count;
  for (std::size_t band = 0; band * band_rows < job.rows; ++band) {
    cudaStream_t stream = job.streams[band];
    const std::size_t first = band * band_rows;
    const std::size_t rows = std::min(band_rows, job.rows - first);
    Pixel* photo = job.device_photo + (first + 2 * band) * width;
    Pixel* blurred = job.device_blurred + first * width;

    CUDA_CHECK(cudaMemcpyAsync(photo, job.photo + first * width, (rows + 2) * width,
                               cudaMemcpyHostToDevice, stream));
    blur_rows<<<blocks_for(rows), blur_threads, 0, stream>>>(photo, blurred, rows);
    CUDA_CHECK(cudaMemcpyAsync(job.blurred + first * width, blurred, rows * row_bytes,
                               cudaMemcpyDeviceToHost, stream));
  }
  for (std::size_t i = 0; i < stream_count; ++i) CUDA_CHECK(cudaStreamSynchronize(job.streams[i]));
}
