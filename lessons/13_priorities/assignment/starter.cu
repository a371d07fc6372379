/// @file
/// Assignment 13: Search while indexing. The task is in README.md.

#include "task.hpp"

void search::solve(const Job& job) {
  cudaStream_t batch = nullptr;
  cudaStream_t urgent = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&batch, cudaStreamNonBlocking));
  CUDA_CHECK(cudaStreamCreateWithFlags(&urgent, cudaStreamNonBlocking));

  // Just enough blocks to fill the GPU.
  index_pages<<<job.resident_blocks, 1, 0, batch>>>(job.device_index, 0, job.pages);

  for (unsigned i = 0; i < job.queries; ++i) {
    const Word query = next_query();
    look_up<<<1, answer_words, 0, urgent>>>(query, job.device_answer);
    CUDA_CHECK(cudaMemcpyAsync(job.answer, job.device_answer, answer_words * sizeof(Word),
                               cudaMemcpyDeviceToHost, urgent));
    CUDA_CHECK(cudaStreamSynchronize(urgent));
    reply(job.answer);
  }

  CUDA_CHECK(cudaStreamSynchronize(batch));
  CUDA_CHECK(cudaStreamDestroy(batch));
  CUDA_CHECK(cudaStreamDestroy(urgent));
}
