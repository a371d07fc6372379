/// @file
/// The grader's side of "Search while indexing": the kernels, the user and the check.

#include <algorithm>

#include "grade/driver.hpp"
#include "task.hpp"

namespace search {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

/// Asks one query at a time, and keeps the replies.
struct User {
  grade::Inputs queries;
  Word* replies = nullptr;
  std::size_t capacity = 0;
  std::size_t replied = 0;
  double asked_at_ms = 0;
  double longest_wait_ms = 0;
} user;

__host__ __device__ Word entry(Word key, Word secret) { return grade::mix(key ^ secret); }

unsigned count_resident_blocks() {
  int multiprocessors = 0;
  int blocks_each = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, index_pages, 1, 0));
  return static_cast<unsigned>(multiprocessors * blocks_each);
}

}  // namespace

__global__ void index_pages(Word* index, unsigned first, unsigned last) {
  for (unsigned page = first + blockIdx.x; page < last; page += gridDim.x) {
    grade::work_for_microseconds(150);
    index[page] = entry(page, grade::secret);
  }
}

__global__ void look_up(Word query, Word* answer) {
  grade::work_for_microseconds(30);
  answer[threadIdx.x] = entry(query + threadIdx.x, grade::secret);
}

Word next_query() {
  grade::wait_microseconds(450);
  user.asked_at_ms = grade::now_milliseconds();
  return user.queries[user.replied];
}

void reply(const Word* answer) {
  const double waited_ms = grade::now_milliseconds() - user.asked_at_ms;
  user.longest_wait_ms = std::max(user.longest_wait_ms, waited_ms);
  if (user.replied == user.capacity) return;
  std::copy_n(answer, answer_words, user.replies + user.replied++ * answer_words);
}

}  // namespace search

void grade::run_trial(Trial& trial) {
  using namespace search;
  const Word key = load_secret(trial);
  const auto waves = static_cast<unsigned>(trial.size());
  const unsigned resident = count_resident_blocks();
  const unsigned pages = waves * resident - 3;
  const unsigned queries = (waves + 3) / 4;
  const std::size_t reply_words = std::size_t{queries} * answer_words;
  const Inputs input = trial.inputs();
  user = {input, trial.pageable<Word>(reply_words), queries};
  const Job job{pages,
                resident,
                queries,
                trial.device<Word>(pages),
                trial.device<Word>(answer_words),
                trial.pinned<Word>(answer_words)};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  trial.expect("the replies", user.replies, reply_words, [=](std::size_t i) {
    return entry(input[i / answer_words] + i % answer_words, key);
  });
  trial.expect("device_index", trial.download(job.device_index, pages), pages,
               [=](std::size_t page) { return entry(page, key); });
  trial.measure("longest_wait_ms", user.longest_wait_ms);
}
