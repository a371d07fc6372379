/// @file
/// A playground program as CUDA C++.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "playground/program.hpp"

namespace streams::playground {

/// What the findings call the file.
inline constexpr const char* source_name = "playground.cu";

/// A whole program, which needs only the CUDA toolkit. Its lines are numbered from 1.
struct Source {
  std::string text;
  std::uint32_t job_line = 0;             ///< Where the function with the reader's calls begins,
  std::uint32_t job_end_line = 0;         ///< and where it ends.
  std::vector<std::uint32_t> call_lines;  ///< By call.
  std::uint32_t kernel_line = 0;          ///< Of the kernel's access.
  std::uint32_t allocation_line = 0;      ///< Of the buffers' `cudaMalloc`.
  std::uint32_t last_sync_line = 0;
};

[[nodiscard]] Source to_source(const Program& program);

}  // namespace streams::playground
