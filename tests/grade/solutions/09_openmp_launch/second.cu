/// @file
/// Assignment 09, second solution: plain threads deal the clips out in turn; one download ends it.

#include <array>
#include <thread>

#include "task.hpp"

void tunes::solve(const Job& job) {
  const auto work = [&job](std::size_t first) {
    cudaStream_t stream = job.streams[first];
    for (std::size_t clip = first; clip < job.clips; clip += max_fetches) {
      const std::size_t at = clip * clip_words;
      fetch(clip, job.audio + at);
      CUDA_CHECK(cudaMemcpyAsync(job.device_audio + at, job.audio + at, clip_words * sizeof(Word),
                                 cudaMemcpyHostToDevice, stream));
      fingerprint<<<1, print_words, 0, stream>>>(job.device_audio + at,
                                                 job.device_prints + clip * print_words);
    }
    CUDA_CHECK(cudaStreamSynchronize(stream));
  };
  std::array<std::thread, max_fetches> threads;
  for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::thread(work, i);
  for (std::thread& thread : threads) thread.join();
  CUDA_CHECK(cudaMemcpy(job.prints, job.device_prints, job.clips * print_words * sizeof(Word),
                        cudaMemcpyDeviceToHost));
}
