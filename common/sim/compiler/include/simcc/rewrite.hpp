/// @file
/// Turns preprocessed CUDA C++ into plain C++ for the simulator.
#pragma once

#include <string>
#include <string_view>
#include <vector>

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

/// The files, other than system headers, that the preprocessor's output says it read.
[[nodiscard]] std::vector<std::string> own_files_of(std::string_view preprocessed);

/// Whether defining `__CUDA_ARCH__` could change what a source file with this text means.
[[nodiscard]] bool may_depend_on_architecture(std::string_view text);

/// What join_passes() makes.
struct JoinedPasses {
  std::string text;
  std::string warning;  ///< A line about the first difference that could not be kept, if any.
};

/// Gives each device function in `for_host` its body from `for_device`, which is the same file
/// preprocessed with `__CUDA_ARCH__`. A `__host__ __device__` function gets both bodies.
/// @throws SourceError for what is malformed.
[[nodiscard]] JoinedPasses join_passes(std::string_view for_host, std::string_view for_device);

}  // namespace streams::simcc
