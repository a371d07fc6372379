/// @file
/// A model that does not fit: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace offload {

using grade::Word;

inline constexpr std::size_t layers = 3;
inline constexpr std::size_t layer_words = 262'181;  ///< A little over 2 MiB.
inline constexpr unsigned state_words = 32;

/// One prompt to answer.
struct Job {
  std::size_t tokens;
  Word* weights;       ///< Pageable; `layers` layers, one after another. Do not change them.
  Word* answer;        ///< Pageable; `state_words` words. Your result: the final state.
  Word* device_layer;  ///< Room for one layer, and no more.
  Word* device_state;  ///< `state_words` words; holds the prompt at first.
  cudaStream_t stream;
};

/// Passes the state through one layer. Launch one block of `state_words` threads.
__global__ void apply_layer(const Word* layer, Word* state);

/// Applies all layers in order, once for each token. `job.answer` is complete when it returns.
void solve(const Job& job);

}  // namespace offload
