/// @file
/// Assignment 22: The risk report. The task is in README.md.

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cub/device/device_reduce.cuh>

#include "task.hpp"

void risk::solve(const Job& job) {
  for (std::size_t i = 0; i < job.portfolios; ++i) {
    const Desk& desk = job.desks[i % desk_count];
    simulate<<<1, threads, 0, desk.stream>>>(i, desk.gains);
    CUDA_CHECK(cudaStreamSynchronize(desk.stream));  // Without this, the figures came out wrong.

    thrust::inclusive_scan(thrust::device, desk.gains, desk.gains + days, desk.values);

    void* storage = nullptr;
    std::size_t bytes = 0;
    CUDA_CHECK(cub::DeviceReduce::Min(nullptr, bytes, desk.values, job.device_lows + i, days));
    CUDA_CHECK(cudaMalloc(&storage, bytes));
    CUDA_CHECK(cub::DeviceReduce::Min(storage, bytes, desk.values, job.device_lows + i, days));

    CUBLAS_CHECK(cublasSdot(desk.cublas, days, desk.values, 1, job.weights, 1, job.exposures + i));
    CUDA_CHECK(cudaFree(storage));
  }
  CUDA_CHECK(cudaMemcpy(job.lows, job.device_lows, job.portfolios * sizeof(float),
                        cudaMemcpyDeviceToHost));
}
