/// @file
/// The grader's side of "The backup that corrupts": the file, the kernel and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace backup {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

struct Disk {
  grade::Inputs file;
  Word* backup = nullptr;
  std::size_t blocks = 0;
} disk;

__host__ __device__ Word encrypted(Word plain, Word chain, Word secret) {
  return grade::mix(plain ^ chain ^ secret);
}

}  // namespace

void read_block(std::size_t block, Word* plain) {
  for (unsigned i = 0; i < block_words; ++i) plain[i] = disk.file[block * block_words + i];
  grade::wait_microseconds(300);
}

__global__ void encrypt(const Word* plain, Word* cipher, Word* chain) {
  const unsigned i = threadIdx.x;
  const Word word = encrypted(plain[i], chain[i], grade::secret);
  grade::work_for_microseconds(900);
  cipher[i] = chain[i] = word;
}

void write_block(std::size_t block, const Word* cipher) {
  if (block >= disk.blocks) return;
  for (unsigned i = 0; i < block_words; ++i) disk.backup[block * block_words + i] = cipher[i];
  grade::wait_microseconds(300);
}

}  // namespace backup

void grade::run_trial(Trial& trial) {
  using namespace backup;
  const std::size_t blocks = trial.size();
  const Word key = load_secret(trial);
  const Inputs input = trial.inputs();
  disk = {input, trial.pageable<Word>(blocks * block_words), blocks};
  auto* slots = trial.pageable<Slot>(slot_count);
  for (std::size_t i = 0; i < slot_count; ++i) {
    slots[i] = {trial.pinned<Word>(block_words), trial.device<Word>(block_words),
                trial.device<Word>(block_words), trial.pinned<Word>(block_words)};
  }
  const cudaStream_t* streams = trial.streams(3);
  const Job job{blocks, slots, trial.device_input(block_words), streams[0], streams[1], streams[2]};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  trial.expect("the backup", disk.backup, blocks * block_words, [=](std::size_t i) {
    Word chain = input[i % block_words];
    for (std::size_t at = i % block_words; at <= i; at += block_words) {
      chain = encrypted(input[at], chain, key);
    }
    return chain;
  });
}
