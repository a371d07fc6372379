/// @file
/// Assignment 22, reference: every library works in the desk's stream, and none waits.

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cub/device/device_reduce.cuh>

#include "task.hpp"

void risk::solve(const Job& job) {
  for (std::size_t i = 0; i < job.portfolios; ++i) {
    const Desk& desk = job.desks[i % desk_count];
    cudaStream_t stream = desk.stream;
    simulate<<<1, threads, 0, stream>>>(i, desk.gains);

    const auto policy = thrust::cuda::par_nosync.on(stream);
    thrust::inclusive_scan(policy, desk.gains, desk.gains + days, desk.values);

    float* low = job.device_lows + i;
    void* storage = nullptr;
    std::size_t bytes = 0;
    CUDA_CHECK(cub::DeviceReduce::Min(nullptr, bytes, desk.values, low, days));
    CUDA_CHECK(cudaMallocAsync(&storage, bytes, stream));
    CUDA_CHECK(cub::DeviceReduce::Min(storage, bytes, desk.values, low, days, stream));
    CUDA_CHECK(cudaFreeAsync(storage, stream));

    float* exposure = job.device_exposures + i;
    CUBLAS_CHECK(cublasSetStream(desk.cublas, stream));
    CUBLAS_CHECK(cublasSetPointerMode(desk.cublas, CUBLAS_POINTER_MODE_DEVICE));
    CUBLAS_CHECK(cublasSdot(desk.cublas, days, desk.values, 1, job.weights, 1, exposure));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  const std::size_t bytes = job.portfolios * sizeof(float);
  CUDA_CHECK(cudaMemcpy(job.lows, job.device_lows, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaMemcpy(job.exposures, job.device_exposures, bytes, cudaMemcpyDeviceToHost));
}
