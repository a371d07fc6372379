/// @file
/// Search while indexing: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace search {

using grade::Word;

inline constexpr unsigned answer_words = 32;

/// One rebuild of the index, and the queries that arrive meanwhile.
struct Job {
  unsigned pages;            ///< Many times `resident_blocks`, in the timed run.
  unsigned resident_blocks;  ///< How many blocks of index_pages() the GPU holds at once.
  unsigned queries;
  Word* device_index;   ///< A word for each page. It stays on the device.
  Word* device_answer;  ///< `answer_words` words.
  Word* answer;         ///< Pinned; `answer_words` words.
};

/// Indexes pages `first` to `last - 1`, each in 0.15 ms. Launch any number of blocks of one thread:
/// they share the pages out, and a block ends when its share is done.
__global__ void index_pages(Word* index, unsigned first, unsigned last);

/// Answers a query from the old index. Launch one block of `answer_words` threads.
__global__ void look_up(Word query, Word* answer);

/// Blocks until the next query arrives, and starts its deadline.
Word next_query();

/// Sends the answer to the current query, and ends its deadline.
void reply(const Word* answer);

/// Indexes every page and replies to every query. All is finished when it returns.
void solve(const Job& job);

}  // namespace search
