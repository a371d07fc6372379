/// @file
/// The backup that corrupts: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace backup {

using grade::Word;

inline constexpr unsigned block_words = 256;
inline constexpr std::size_t block_bytes = block_words * sizeof(Word);
inline constexpr std::size_t slot_count = 2;

/// Room for one block at each step of its way. Every buffer holds `block_words` words.
struct Slot {
  Word* plain;  ///< Pinned.
  Word* device_plain;
  Word* device_cipher;
  Word* cipher;  ///< Pinned.
};

/// One file to back up. The three streams are idle and non-blocking.
struct Job {
  std::size_t blocks;
  const Slot* slots;   ///< `slot_count` of them.
  Word* device_chain;  ///< Links each block to the one before: every encrypt() changes it.
  cudaStream_t upload;
  cudaStream_t compute;
  cudaStream_t download;
};

/// Reads a block of the file into host memory, and blocks until it is there.
void read_block(std::size_t block, Word* plain);

/// Encrypts the next block. Launch one block of `block_words` threads.
__global__ void encrypt(const Word* plain, Word* cipher, Word* chain);

/// Writes an encrypted block to the backup, and blocks until it is written.
void write_block(std::size_t block, const Word* cipher);

/// Reads, encrypts and writes every block. All is finished when it returns.
void solve(const Job& job);

}  // namespace backup
