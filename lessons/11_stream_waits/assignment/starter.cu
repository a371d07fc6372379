/// @file
/// Assignment 11: The spreadsheet. The task is in README.md.

#include "task.hpp"

void sheet::solve(const Job& job) {
  for (int i = 0; i < job.cell_count; ++i) {
    // A row reads only earlier rows, so let those finish first.
    if (i % columns == 0) CUDA_CHECK(cudaDeviceSynchronize());
    evaluate<<<1, 1, 0, job.streams[i % columns]>>>(job.cells[i], job.device_sheet);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
