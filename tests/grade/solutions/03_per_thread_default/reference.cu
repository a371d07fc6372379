/// @file
/// Assignment 03, reference: every thread works in, and waits for, its own default stream.

#include "task.hpp"

void login::solve(const Job& job) {
  constexpr std::size_t bytes = hash_words * sizeof(Word);
  CUDA_CHECK(cudaMemcpyAsync(job.device_password, job.password, bytes, cudaMemcpyHostToDevice,
                             cudaStreamPerThread));
  stretch<<<1, hash_words, 0, cudaStreamPerThread>>>(job.device_password, job.device_hash);
  CUDA_CHECK(cudaMemcpyAsync(job.hash, job.device_hash, bytes, cudaMemcpyDeviceToHost,
                             cudaStreamPerThread));
  CUDA_CHECK(cudaStreamSynchronize(cudaStreamPerThread));
}
