/// @file
/// The inference service: what the grader gives you, and the function that you repair.
#pragma once

#include "grade/student.hpp"

namespace inference {

using grade::Word;

/// The words of a tensor. Launch every kernel as one block of `width` threads.
inline constexpr unsigned width = 32;
inline constexpr std::size_t tensor_bytes = width * sizeof(Word);
inline constexpr std::size_t weight_rows = 1024;
inline constexpr int decode_steps = 12;

/// One conversation. The model's memory begins as zeros, and each batch changes it.
struct Job {
  std::size_t batches;
  const Word* weights;  ///< Pinned: `weight_rows` tensors, one after the other.
};

/// Blocks until a batch's prompts have arrived in host memory.
void receive(std::size_t batch, Word* prompts);
/// Sends a batch's answers from host memory, and blocks until they have gone.
void reply(std::size_t batch, const Word* answers);
/// Charges for a batch that the GPU has answered. It is slow, and a host function may call it.
void bill(std::size_t batch);

/// Makes the towers' input.
__global__ void embed(const Word* prompts, const Word* weights, const Word* memory, Word* out);

/// @name The towers' layers. Each takes as long as any other.
/// @{
__global__ void dense(const Word* in, Word* out);
__global__ void normalize(const Word* in, Word* out);
__global__ void attend(const Word* in, Word* out);
__global__ void pool(const Word* in, Word* out);
__global__ void gate(const Word* in, const Word* other, Word* out);
__global__ void blend(const Word* in, const Word* other, Word* out);
/// @}

/// Adds a tower's last tensor to `sum`.
__global__ void accumulate(const Word* in, Word* sum);
/// Works the towers' sum into the memory.
__global__ void remember(const Word* sum, Word* memory);
/// One of the `decode_steps` steps that follow.
__global__ void decode(Word* memory);
/// Reads the batch's answers out of the memory.
__global__ void answer(const Word* memory, Word* answers);

/// Receives, answers and bills every batch. All is finished when it returns.
void solve(const Job& job);

}  // namespace inference
