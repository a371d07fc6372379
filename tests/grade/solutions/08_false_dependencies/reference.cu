/// @file
/// Assignment 08, reference: pass by pass across the shots, and the downloads after all of them.

#include <algorithm>

#include "task.hpp"

void farm::solve(const Job& job) {
  unsigned longest = 0;
  for (std::size_t i = 0; i < job.shot_count; ++i) longest = std::max(longest, job.shots[i].passes);

  for (unsigned pass = 0; pass < longest; ++pass) {
    for (std::size_t i = 0; i < job.shot_count; ++i) {
      const Shot& shot = job.shots[i];
      if (pass < shot.passes) refine<<<1, image_words, 0, shot.stream>>>(shot.device_image, pass);
    }
  }
  for (std::size_t i = 0; i < job.shot_count; ++i) {
    const Shot& shot = job.shots[i];
    CUDA_CHECK(cudaMemcpyAsync(shot.image, shot.device_image, image_words * sizeof(Word),
                               cudaMemcpyDeviceToHost, shot.stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
