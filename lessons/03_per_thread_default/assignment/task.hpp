/// @file
/// The login server: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace login {

using grade::Word;

inline constexpr unsigned hash_words = 32;

/// One login. It shares no buffer with any other. Every buffer holds `hash_words` words.
struct Job {
  const Word* password;  ///< Pinned.
  Word* hash;            ///< Pinned. Your result.
  Word* device_password;
  Word* device_hash;
};

/// A password hash, slow on purpose; some accounts take far longer than others.
/// Launch one block of `hash_words` threads.
__global__ void stretch(const Word* password, Word* hash);

/// Hashes one password. Six threads call this at once. `job.hash` is complete when it returns.
void solve(const Job& job);

}  // namespace login
