/// @file
/// Assignment 08: The render farm. The task is in README.md.

#include "task.hpp"

void farm::solve(const Job& job) {
  for (std::size_t i = 0; i < job.shot_count; ++i) {
    const Shot& shot = job.shots[i];
    for (unsigned pass = 0; pass < shot.passes; ++pass) {
      refine<<<1, image_words, 0, shot.stream>>>(shot.device_image, pass);
    }
    CUDA_CHECK(cudaMemcpyAsync(shot.image, shot.device_image, image_words * sizeof(Word),
                               cudaMemcpyDeviceToHost, shot.stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
