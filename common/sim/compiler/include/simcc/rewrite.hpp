/// @file
/// Turns preprocessed CUDA C++ into plain C++ for the simulator.
#pragma once

#include <string>
#include <string_view>

#include "support/error.hpp"

namespace streams::simcc {

/// A fault in the user's source, worded as compilers do: `file:line: error: cause`.
class SourceError : public support::Error {
 public:
  using Error::Error;
};

/// Rewrites launches, kernels and CUDA's variables, and makes loops count their arithmetic.
/// Everything stays on its line, and text without any of those comes back unchanged.
/// @param preprocessed the preprocessor's output, with its line markers.
/// @throws SourceError for what is malformed or not supported.
[[nodiscard]] std::string rewrite(std::string_view preprocessed);

}  // namespace streams::simcc
