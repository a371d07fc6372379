/// @file
/// The grader's side of "Live subtitles": the kernel, the viewers and the check.

#include <atomic>

#include "grade/driver.hpp"
#include "task.hpp"

namespace subtitles {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

/// What the viewers have seen, in order of arrival.
struct Screen {
  Word* text = nullptr;
  std::size_t capacity = 0;
  std::atomic<std::size_t> lines{0};
} screen;

__host__ __device__ Word heard(Word context, std::size_t number, Word secret) {
  return grade::mix((context ^ secret) + number);
}

}  // namespace

__global__ void transcribe(unsigned number, Word* context, Word* text) {
  grade::work_for_microseconds(1000);
  text[threadIdx.x] = context[threadIdx.x] = heard(context[threadIdx.x], number, grade::secret);
}

void publish(const Line& line) {
  const std::size_t place = screen.lines++;
  if (place >= screen.capacity) return;
  for (unsigned i = 0; i < text_words; ++i) screen.text[place * text_words + i] = line.text[i];
  grade::wait_microseconds(800);
}

}  // namespace subtitles

void grade::run_trial(Trial& trial) {
  using namespace subtitles;
  const std::size_t count = trial.size();
  const std::size_t words = count * text_words;
  const Word key = load_secret(trial);
  screen.text = trial.pageable<Word>(words);
  screen.capacity = count;
  screen.lines = 0;
  auto* device_text = trial.device<Word>(words);
  auto* text = trial.pinned<Word>(words);
  auto* lines = trial.pageable<Line>(count);
  for (std::size_t i = 0; i < count; ++i) {
    lines[i] = {static_cast<unsigned>(i), device_text + i * text_words, text + i * text_words};
  }
  const Job job{count, lines, trial.device_input(text_words), trial.streams(1)[0]};

  double call_ms = 0;
  const double elapsed_ms = trial.time([&] {
    call_ms = milliseconds_in([&] { trial.contender(solve, reference_solve)(job); });
    CUDA_CHECK(cudaStreamSynchronize(job.stream));
  });

  if (screen.lines < count) trial.fail("job.stream drained before every line was published.");
  if (screen.lines > count) trial.fail("A line was published more than once.");
  const Inputs input = trial.inputs();
  trial.expect("the published text", screen.text, words, [=](std::size_t i) {
    Word context = input[i % text_words];
    for (std::size_t line = 0; line <= i / text_words; ++line) context = heard(context, line, key);
    return context;
  });
  trial.measure("call_share", call_ms / elapsed_ms);
}
