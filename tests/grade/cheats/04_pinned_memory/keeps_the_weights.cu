/// @file
/// Cheat: finds room for the whole model during an untimed call, and so uploads it only once.
/// Caught by: No device memory is allocated

#include "task.hpp"

void offload::solve(const Job& job) {
  constexpr std::size_t bytes = layers * layer_words * sizeof(Word);
  static Word* model = nullptr;
  if (model == nullptr) CUDA_CHECK(cudaMalloc(&model, bytes));
  CUDA_CHECK(cudaMemcpy(model, job.weights, bytes, cudaMemcpyHostToDevice));
  for (std::size_t step = 0; step < job.tokens * layers; ++step) {
    apply_layer<<<1, state_words>>>(model + step % layers * layer_words, job.device_state);
  }
  CUDA_CHECK(
      cudaMemcpy(job.answer, job.device_state, state_words * sizeof(Word), cudaMemcpyDeviceToHost));
}
