/// @file
/// Instantiates nothing, since it launches every kernel by itself.
/// Caught by: No kernel is launched outside a graph

#include "task.hpp"

void camera::solve(const Job& job) {
  for (std::size_t i = 0; i < job.frames; ++i) {
    const Frame frame = next_frame(i);
    expose<<<1, pixel_count, 0, job.stream>>>(frame.sensor, frame.gain, job.image);
    for (int pass = 0; pass < frame.passes; ++pass) {
      denoise<<<1, pixel_count, 0, job.stream>>>(job.image);
    }
    meter<<<1, pixel_count, 0, job.stream>>>(job.image, job.levels + i);
    CUDA_CHECK(cudaStreamSynchronize(job.stream));
  }
}
