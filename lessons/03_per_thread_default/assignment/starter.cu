/// @file
/// Assignment 03: The login server. The task is in README.md.

#include "task.hpp"

void login::solve(const Job& job) {
  constexpr std::size_t bytes = hash_words * sizeof(Word);
  CUDA_CHECK(cudaMemcpyAsync(job.device_password, job.password, bytes, cudaMemcpyHostToDevice));
  stretch<<<1, hash_words>>>(job.device_password, job.device_hash);
  CUDA_CHECK(cudaMemcpyAsync(job.hash, job.device_hash, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaDeviceSynchronize());
}
