/// @file
/// Assignment 05: The frame profiler. The task is in README.md.

#include <chrono>

#include "task.hpp"

void profiler::solve(const Job& job) {
  using Clock = std::chrono::steady_clock;
  for (std::size_t pass = 0; pass < job.passes; ++pass) {
    const auto start = Clock::now();
    const Word settings = prepare(pass);
    draw<<<1, frame_words, 0, job.stream>>>(settings, job.device_frame);
    job.milliseconds[pass] = std::chrono::duration<float, std::milli>(Clock::now() - start).count();
  }
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
}
