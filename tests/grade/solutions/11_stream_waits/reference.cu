/// @file
/// Assignment 11, reference: a stream for each column, an event for each cell, a fork and a join.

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

  for (int i = job.cell_count - 1; i >= 0 && i >= job.cell_count - columns; --i) {
    CUDA_CHECK(cudaStreamWaitEvent(job.stream, done[i]));
  }
  for (cudaEvent_t event : done) CUDA_CHECK(cudaEventDestroy(event));
}
