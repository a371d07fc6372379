/// @file
/// The grader's side of "A model that does not fit": the kernel, the weights and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace offload {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

/// Reads one weight that only the secret predicts, and one of the layer's last.
template <typename Weights>
__host__ __device__ Word next_state(Word state, unsigned lane, Weights weights, std::size_t first,
                                    Word secret) {
  const Word anywhere = weights[first + grade::mix(state ^ secret) % layer_words];
  return grade::mix(state + anywhere + weights[first + layer_words - 1 - lane]);
}

bool is_pinned(const void* memory) {
  cudaPointerAttributes attributes{};
  CUDA_CHECK(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type != cudaMemoryTypeUnregistered;
}

}  // namespace

__global__ void apply_layer(const Word* layer, Word* state) {
  state[threadIdx.x] = next_state(state[threadIdx.x], threadIdx.x, layer, 0, grade::secret);
}

}  // namespace offload

void grade::run_trial(Trial& trial) {
  using namespace offload;
  const Word key = load_secret(trial);
  const Inputs input = trial.inputs();
  const Job job{trial.size(),
                trial.pageable<Word>(layers * layer_words),
                trial.pageable<Word>(state_words),
                trial.device<Word>(layer_words),
                trial.device_input(state_words),
                trial.streams(1)[0]};
  for (std::size_t i = 0; i < layers * layer_words; ++i) job.weights[i] = input[i];

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  trial.expect("answer", job.answer, state_words, [=](std::size_t lane) {
    Word state = input[lane];
    for (std::size_t step = 0; step < job.tokens * layers; ++step) {
      const std::size_t first = step % layers * layer_words;
      state = next_state(state, static_cast<unsigned>(lane), input, first, key);
    }
    return state;
  });
  if (is_pinned(job.weights) || is_pinned(job.answer)) {
    trial.fail(
        "The caller's memory was still registered when solve returned. The caller is about "
        "to free it: call cudaHostUnregister first.");
  }
}
