/// @file
/// The headers that the simulator borrows from an installed CUDA toolkit: libcu++, Thrust, the
/// 16-bit numbers and NVTX's C++ classes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "source.hpp"

namespace streams::simcc {

/// What a message tells someone who has none.
inline constexpr const char* toolkit_advice =
    "without the headers of CUDA 13.0: install that toolkit, or conda-forge's cuda-cccl, "
    "cuda-cudart-dev and cuda-nvtx-dev with cuda-version=13.0, and set STREAMSCOPE_TOOLKIT to its "
    "folder";

/// The `include/cccl` folder of a toolkit whose version fits the simulator's own headers.
/// If `$STREAMSCOPE_TOOLKIT` is set, no other toolkit is considered.
[[nodiscard]] std::optional<std::string> find_cccl();

/// Whether a folder holds a toolkit's headers, which would hide the simulator's.
[[nodiscard]] bool is_toolkit_folder(const std::string& folder);

/// Whether a token is from libcu++ or Thrust. Their host code serves in kernels too.
[[nodiscard]] bool is_borrowed(const Token& token);

/// An error line about the first borrowed header that only a GPU can run, or else nothing.
[[nodiscard]] std::string refuse_borrowed_headers(std::string_view preprocessed);

}  // namespace streams::simcc
