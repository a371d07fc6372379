/// @file
/// The grader's side of "The inference service": the clients, the kernels and the check.
/// Edition: 17afa01d

#include "grade/driver.hpp"
#include "task.hpp"

namespace inference {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

enum class Step : Word { embed, dense, normalize, attend, pool, gate, blend, remember, decode };

__host__ __device__ Word apply(Word key, Step step, Word in, Word other = 0) {
  return grade::mix(grade::mix(in + static_cast<Word>(step)) ^ other ^ key);
}

/// This edition's model: the sum of the towers' last tensors, for one word of their input.
Word towers(Word key, Word input) {
  const Word a0 = apply(key, Step::attend, input);
  const Word b0 = apply(key, Step::pool, input);
  const Word c0 = apply(key, Step::normalize, input);
  const Word a1 = apply(key, Step::dense, a0);
  const Word b1 = apply(key, Step::blend, b0, a0);
  const Word c1 = apply(key, Step::attend, c0);
  const Word a2 = apply(key, Step::gate, a1, b1);
  const Word b2 = apply(key, Step::blend, b1, a1);
  const Word c2 = apply(key, Step::normalize, c1);
  const Word a3 = apply(key, Step::attend, a2);
  const Word b3 = apply(key, Step::dense, b2);
  const Word c3 = apply(key, Step::blend, c2, b2);
  return a3 + b3 + c3;
}

/// The inputs are the weights, and then the prompts.
constexpr std::size_t weight_words = weight_rows * width;

struct Clients {
  grade::Inputs input;
  std::size_t batches = 0;
  Word* answers = nullptr;
  Word* bills = nullptr;
} clients;

__device__ void layer(Step step, const Word* in, Word other, Word* out) {
  const Word word = apply(grade::secret, step, in[threadIdx.x], other);
  grade::work_for_microseconds(150);
  out[threadIdx.x] = word;
}

__device__ void finish_with(Word word, Word* out) {
  grade::work_for_microseconds(10);
  out[threadIdx.x] = word;
}

Word right_answer(Word key, grade::Inputs input, std::size_t last_batch, std::size_t i) {
  Word memory = 0;
  for (std::size_t batch = 0; batch <= last_batch; ++batch) {
    const Word prompt = input[weight_words + batch * width + i];
    const Word weight = input[prompt % weight_rows * width + i];
    const Word sum = towers(key, apply(key, Step::embed, prompt ^ weight, memory));
    memory = apply(key, Step::remember, sum, memory);
    for (int step = 0; step < decode_steps; ++step) memory = apply(key, Step::decode, memory);
  }
  return ~memory;
}

}  // namespace

void receive(std::size_t batch, Word* prompts) {
  for (unsigned i = 0; i < width; ++i) prompts[i] = clients.input[weight_words + batch * width + i];
  grade::wait_microseconds(150);
}

void reply(std::size_t batch, const Word* answers) {
  if (batch >= clients.batches) return;
  for (unsigned i = 0; i < width; ++i) clients.answers[batch * width + i] = answers[i];
  grade::wait_microseconds(150);
}

void bill(std::size_t batch) {
  grade::wait_microseconds(150);
  if (batch < clients.batches) ++clients.bills[batch];
}

__global__ void embed(const Word* prompts, const Word* weights, const Word* memory, Word* out) {
  const unsigned i = threadIdx.x;
  const Word weight = weights[prompts[i] % weight_rows * width + i];
  finish_with(apply(grade::secret, Step::embed, prompts[i] ^ weight, memory[i]), out);
}

__global__ void dense(const Word* in, Word* out) { layer(Step::dense, in, 0, out); }
__global__ void normalize(const Word* in, Word* out) { layer(Step::normalize, in, 0, out); }
__global__ void attend(const Word* in, Word* out) { layer(Step::attend, in, 0, out); }
__global__ void pool(const Word* in, Word* out) { layer(Step::pool, in, 0, out); }

__global__ void gate(const Word* in, const Word* other, Word* out) {
  layer(Step::gate, in, other[threadIdx.x], out);
}

__global__ void blend(const Word* in, const Word* other, Word* out) {
  layer(Step::blend, in, other[threadIdx.x], out);
}

__global__ void accumulate(const Word* in, Word* sum) {
  finish_with(sum[threadIdx.x] + in[threadIdx.x], sum);
}

__global__ void remember(const Word* sum, Word* memory) {
  finish_with(apply(grade::secret, Step::remember, sum[threadIdx.x], memory[threadIdx.x]), memory);
}

__global__ void decode(Word* memory) {
  finish_with(apply(grade::secret, Step::decode, memory[threadIdx.x]), memory);
}

__global__ void answer(const Word* memory, Word* answers) {
  finish_with(~memory[threadIdx.x], answers);
}

}  // namespace inference

void grade::run_trial(Trial& trial) {
  using namespace inference;
  const std::size_t batches = trial.size();
  const Word key = load_secret(trial);
  const Inputs input = trial.inputs();
  clients = {input, batches, trial.pageable<Word>(batches * width), trial.pageable<Word>(batches)};
  std::memset(clients.bills, 0, batches * sizeof(Word));
  const Job job{batches, trial.pinned_input(weight_words)};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  trial.expect("the answers", clients.answers, batches * width,
               [=](std::size_t i) { return right_answer(key, input, i / width, i % width); });
  trial.expect("the bills", clients.bills, batches, [](std::size_t) { return Word{1}; });
}
