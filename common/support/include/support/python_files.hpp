/// @file
/// Tells a Python program's own files from those that it only uses.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace streams::support {

/// Whether a file is Python's own, an installed package's, or one that PyTorch generated.
[[nodiscard]] inline bool is_python_library(std::string_view path) {
  constexpr std::array<std::string_view, 7> marks{
      "site-packages", "dist-packages",  "/lib/python",    "<frozen ",
      "<shim>",        "<eval_with_key", "/torchinductor_"};
  return std::any_of(marks.begin(), marks.end(), [&](std::string_view mark) {
    return path.find(mark) != std::string_view::npos;
  });
}

}  // namespace streams::support
