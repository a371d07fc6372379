/// @file
/// Assignment 08, second solution: shots take turns from a queue, and a download is one more turn.

#include <vector>

#include "task.hpp"

void farm::solve(const Job& job) {
  struct Turn {
    const Shot* shot;
    unsigned pass;
  };
  std::vector<Turn> turns;
  turns.reserve(job.shot_count);
  for (std::size_t i = 0; i < job.shot_count; ++i) turns.push_back({&job.shots[i], 0});

  for (std::size_t next = 0; next < turns.size(); ++next) {
    const Turn turn = turns[next];
    const Shot& shot = *turn.shot;
    if (turn.pass < shot.passes) {
      refine<<<1, image_words, 0, shot.stream>>>(shot.device_image, turn.pass);
      turns.push_back({turn.shot, turn.pass + 1});
    } else {
      CUDA_CHECK(cudaMemcpyAsync(shot.image, shot.device_image, image_words * sizeof(Word),
                                 cudaMemcpyDeviceToHost, shot.stream));
    }
  }
  for (std::size_t i = 0; i < job.shot_count; ++i) {
    CUDA_CHECK(cudaStreamSynchronize(job.shots[i].stream));
  }
}
