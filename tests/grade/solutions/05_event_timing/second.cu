/// @file
/// Assignment 05, second solution: recursion issues every pass, and reads the times on the way
/// back.

#include "task.hpp"

namespace {

// NOLINTNEXTLINE(misc-no-recursion): as deep as there are passes.
void draw_from(const profiler::Job& job, std::size_t pass) {
  if (pass == job.passes) return;
  const grade::Word settings = profiler::prepare(pass);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
  CUDA_CHECK(cudaEventRecord(start, job.stream));
  profiler::draw<<<1, profiler::frame_words, 0, job.stream>>>(settings, job.device_frame);
  CUDA_CHECK(cudaEventRecord(stop, job.stream));

  draw_from(job, pass + 1);

  CUDA_CHECK(cudaEventSynchronize(stop));
  CUDA_CHECK(cudaEventElapsedTime(&job.milliseconds[pass], start, stop));
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
}

}  // namespace

void profiler::solve(const Job& job) { draw_from(job, 0); }
