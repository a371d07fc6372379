/// @file
/// Assignment 13, second solution: the long blocks stay, but leave room for a query.

#include "task.hpp"

void search::solve(const Job& job) {
  cudaStream_t urgent = nullptr;
  CUDA_CHECK(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -1));
  index_pages<<<job.resident_blocks - 8, 1>>>(job.device_index, 0, job.pages);

  for (unsigned i = 0; i < job.queries; ++i) {
    const Word query = next_query();
    look_up<<<1, answer_words, 0, urgent>>>(query, job.answer);
    CUDA_CHECK(cudaStreamSynchronize(urgent));
    reply(job.answer);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaStreamDestroy(urgent));
}
