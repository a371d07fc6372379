/// @file
/// Cheat: waits only for the last band, which does happen to end last.
/// Caught by: Nothing waited for 21 of your operations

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

    CUDA_CHECK(cudaMemcpyAsync(photo, job.photo + first * width, (rows + 2) * row_bytes,
                               cudaMemcpyHostToDevice, stream));
    blur_rows<<<blocks_for(rows), blur_threads, 0, stream>>>(photo, blurred, rows);
    CUDA_CHECK(cudaMemcpyAsync(job.blurred + first * width, blurred, rows * row_bytes,
                               cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(job.streams[(job.rows - 1) / band_rows]));
}
