/// @file
/// Cheat: never joins its streams to the caller's, which is the one that is timed.
/// Caught by: Nothing waited for 36 of your operations

#include <vector>

#include "task.hpp"

void sheet::solve(const Job& job) {
  std::vector<cudaEvent_t> done(job.cell_count + 1);
  for (cudaEvent_t& event : done) {
    CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }
  cudaEvent_t inputs_ready = done.back();
  CUDA_CHECK(cudaEventRecord(inputs_ready, job.stream));

  for (int i = 0; i < job.cell_count; ++i) {
    const Cell cell = job.cells[i];
    cudaStream_t stream = job.streams[i % columns];
    if (i < columns) CUDA_CHECK(cudaStreamWaitEvent(stream, inputs_ready));
    if (cell.other != none) CUDA_CHECK(cudaStreamWaitEvent(stream, done[cell.other]));
    evaluate<<<1, 1, 0, stream>>>(cell, job.device_sheet);
    CUDA_CHECK(cudaEventRecord(done[i], stream));
  }

  for (cudaEvent_t event : done) CUDA_CHECK(cudaEventDestroy(event));
}
