/// @file
/// Election night: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace election {

using grade::Word;

inline constexpr std::size_t parties = 16;
inline constexpr std::size_t ballots_per_district = 1000;
inline constexpr unsigned tally_threads = 64;

/// One count. Every array holds its districts one after another.
struct Job {
  std::size_t districts;
  const Word* ballots;          ///< Pinned; `ballots_per_district` for each district.
  unsigned* votes;              ///< Pinned; `parties` for each district. Your result.
  Word* device_ballots;         ///< As large as `ballots`. Not cleared.
  unsigned* device_votes;       ///< As large as `votes`. Not cleared.
  const Word* device_register;  ///< Still being written, by a kernel in the legacy default stream.
};

/// Adds one district's ballots to its `votes`. Launch one block of `tally_threads`.
__global__ void tally(const Word* ballots, const Word* candidate_register, unsigned* votes);

/// Counts every district. `job.votes` is complete when it returns.
void solve(const Job& job);

}  // namespace election
