/// @file
/// Assignment 04, second solution: copies the weights into a pinned buffer that is kept for good.

#include <cstring>

#include "task.hpp"

void offload::solve(const Job& job) {
  constexpr std::size_t layer_bytes = layer_words * sizeof(Word);
  static Word* pinned = nullptr;
  if (pinned == nullptr) CUDA_CHECK(cudaMallocHost(&pinned, layers * layer_bytes));

  for (std::size_t step = 0; step < job.tokens * layers; ++step) {
    const std::size_t first = step % layers * layer_words;
    if (step < layers) std::memcpy(pinned + first, job.weights + first, layer_bytes);
    CUDA_CHECK(cudaMemcpyAsync(job.device_layer, pinned + first, layer_bytes,
                               cudaMemcpyHostToDevice, job.stream));
    apply_layer<<<1, state_words, 0, job.stream>>>(job.device_layer, job.device_state);
  }
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
  CUDA_CHECK(
      cudaMemcpy(job.answer, job.device_state, state_words * sizeof(Word), cudaMemcpyDeviceToHost));
}
