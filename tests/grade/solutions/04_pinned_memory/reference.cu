/// @file
/// Assignment 04, reference: pins the weights where they are, once.

#include "task.hpp"

void offload::solve(const Job& job) {
  CUDA_CHECK(
      cudaHostRegister(job.weights, layers * layer_words * sizeof(Word), cudaHostRegisterDefault));
  for (std::size_t token = 0; token < job.tokens; ++token) {
    for (std::size_t layer = 0; layer < layers; ++layer) {
      CUDA_CHECK(cudaMemcpyAsync(job.device_layer, job.weights + layer * layer_words,
                                 layer_words * sizeof(Word), cudaMemcpyHostToDevice, job.stream));
      apply_layer<<<1, state_words, 0, job.stream>>>(job.device_layer, job.device_state);
    }
  }
  CUDA_CHECK(cudaMemcpyAsync(job.answer, job.device_state, state_words * sizeof(Word),
                             cudaMemcpyDeviceToHost, job.stream));
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
  CUDA_CHECK(cudaHostUnregister(job.weights));
}
