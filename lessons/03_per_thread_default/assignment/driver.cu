/// @file
/// The grader's side of "The login server": the kernel, the worker threads and the check.

#include <array>
#include <thread>

#include "grade/driver.hpp"
#include "task.hpp"

namespace login {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

constexpr std::size_t workers = 6;
constexpr Word cost_levels = 4;

__host__ __device__ Word hash_of(Word password, Word secret) {
  return grade::mix(password ^ secret);
}

/// The low bits of a password hold its account's cost. Every worker meets each cost in turn.
Word password_word(grade::Inputs input, std::size_t word) {
  const std::size_t login = word / hash_words;
  return input[word] / cost_levels * cost_levels +
         (login / workers + login % workers) % cost_levels;
}

}  // namespace

__global__ void stretch(const Word* password, Word* hash) {
  const Word word = password[threadIdx.x];
  grade::work_for_microseconds(200 + 600 * static_cast<unsigned>(word % cost_levels));
  hash[threadIdx.x] = hash_of(word, grade::secret);
}

}  // namespace login

void grade::run_trial(Trial& trial) {
  using namespace login;
  const std::size_t words = trial.size() * hash_words;
  const Word key = load_secret(trial);
  const Inputs input = trial.inputs();
  auto* passwords = trial.pinned<Word>(words);
  for (std::size_t i = 0; i < words; ++i) passwords[i] = password_word(input, i);
  const Job all{passwords, trial.pinned<Word>(words), trial.device<Word>(words),
                trial.device<Word>(words)};
  auto* replies = trial.pageable<Word>(words);

  const auto serve = [&](std::size_t worker) {
    for (std::size_t at = worker * hash_words; at < words; at += workers * hash_words) {
      trial.contender(solve, reference_solve)(
          {all.password + at, all.hash + at, all.device_password + at, all.device_hash + at});
      for (std::size_t i = at; i < at + hash_words; ++i) replies[i] = all.hash[i];
    }
  };
  trial.time([&] {
    std::array<std::thread, workers> threads;
    for (std::size_t worker = 0; worker < workers; ++worker) {
      threads[worker] = std::thread(serve, worker);
    }
    for (std::thread& thread : threads) thread.join();
  });

  trial.expect("hash", replies, words,
               [=](std::size_t i) { return hash_of(password_word(input, i), key); });
}
