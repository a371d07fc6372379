/// @file
/// Compiles and links CUDA programs for the simulator.
#pragma once

#include <optional>
#include <string>

#include "simcc/options.hpp"
#include "support/process.hpp"

namespace streams::simcc {

/// How a build went.
struct BuildResult {
  bool succeeded = false;
  std::string messages;  ///< Errors and warnings, which name the user's own files and lines.
};

/// Does what nvcc would with `options`, against the simulator under support::install_root().
/// `$STREAMSCOPE_COMPILER_LAUNCHER`, if set, names a program such as ccache to compile through.
/// @param limits apply to each run of the host compiler.
/// @throws support::UsageError if an input cannot be used, and support::Unavailable if the host
/// compiler or the simulator's own files are missing.
[[nodiscard]] BuildResult build(const Options& options,
                                const std::optional<support::Limits>& limits = std::nullopt);

}  // namespace streams::simcc
