/// @file
/// The grader's side of "Name that tune": the archive, the kernel and the check.

#include <atomic>

#include "grade/driver.hpp"
#include "task.hpp"

namespace tunes {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

grade::Inputs archive;
std::atomic<int> fetching{0};
std::atomic<bool> overloaded{false};
std::atomic<unsigned> microseconds_fetching{0};

template <typename Audio>
__host__ __device__ Word print_of(Audio audio, std::size_t first, Word secret) {
  Word print = secret;
  for (std::size_t i = 0; i < clip_words / print_words; ++i) {
    print = grade::mix(print + audio[first + i]);
  }
  return print;
}

}  // namespace

void fetch(std::size_t clip, Word* audio) {
  if (++fetching > max_fetches) overloaded = true;
  const unsigned microseconds = clip < 4 ? 2400 : 600;
  grade::wait_microseconds(microseconds);
  microseconds_fetching += microseconds;
  for (std::size_t i = 0; i < clip_words; ++i) audio[i] = archive[clip * clip_words + i];
  --fetching;
}

__global__ void fingerprint(const Word* audio, Word* print) {
  grade::work_for_microseconds(300);
  print[threadIdx.x] = print_of(audio, threadIdx.x * (clip_words / print_words), grade::secret);
}

}  // namespace tunes

void grade::run_trial(Trial& trial) {
  using namespace tunes;
  const std::size_t clips = trial.size();
  const Word key = load_secret(trial);
  archive = trial.inputs();
  overloaded = false;
  microseconds_fetching = 0;
  const Job job{clips,
                trial.pinned<Word>(clips * clip_words),
                trial.pinned<Word>(clips * print_words),
                trial.device<Word>(clips * clip_words),
                trial.device<Word>(clips * print_words),
                trial.streams(max_fetches)};

  const double elapsed_ms = trial.time([&] { trial.contender(solve, reference_solve)(job); });

  trial.expect("prints", job.prints, clips * print_words, [=](std::size_t i) {
    return print_of(archive, i * (clip_words / print_words), key);
  });
  if (overloaded) trial.fail("More than max_fetches threads were inside fetch() at once.");
  trial.measure("parallel_fetches", microseconds_fetching / 1000.0 / elapsed_ms);
}
