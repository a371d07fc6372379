/// @file
/// Assignment 03, second solution: a non-blocking stream for each login, and no copies at all.

#include "task.hpp"

void login::solve(const Job& job) {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  // With unified addressing a kernel can use pinned memory directly.
  stretch<<<1, hash_words, 0, stream>>>(job.password, job.hash);
  CUDA_CHECK(cudaStreamSynchronize(stream));
  CUDA_CHECK(cudaStreamDestroy(stream));
}
