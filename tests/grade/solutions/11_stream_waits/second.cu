/// @file
/// Assignment 11, second solution: the caller's stream is column 0, and only cells that another
/// column reads get an event.

#include <vector>

#include "task.hpp"

namespace {

/// Makes `later` wait for what `earlier` holds now.
void order(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CUDA_CHECK(cudaEventRecord(event, earlier));
  CUDA_CHECK(cudaStreamWaitEvent(later, event));
  CUDA_CHECK(cudaEventDestroy(event));
}

}  // namespace

void sheet::solve(const Job& job) {
  std::vector<cudaEvent_t> wanted(job.cell_count);
  for (int i = 0; i < job.cell_count; ++i) {
    const int other = job.cells[i].other;
    if (other != none && wanted[other] == nullptr) CUDA_CHECK(cudaEventCreate(&wanted[other]));
  }

  for (int column = 1; column < columns; ++column) order(job.stream, job.streams[column]);
  for (int i = 0; i < job.cell_count; ++i) {
    const Cell cell = job.cells[i];
    cudaStream_t stream = i % columns == 0 ? job.stream : job.streams[i % columns];
    if (cell.other != none) CUDA_CHECK(cudaStreamWaitEvent(stream, wanted[cell.other]));
    evaluate<<<1, 1, 0, stream>>>(cell, job.device_sheet);
    if (wanted[i] != nullptr) CUDA_CHECK(cudaEventRecord(wanted[i], stream));
  }
  for (int column = 1; column < columns; ++column) order(job.streams[column], job.stream);

  for (cudaEvent_t event : wanted) {
    if (event != nullptr) CUDA_CHECK(cudaEventDestroy(event));
  }
}
