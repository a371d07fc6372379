/// @file
/// Brings the generated parts of the repository's Markdown pages up to date.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace streams::course {

/// A page whose generated parts no longer match the sources or the stored results.
struct StalePage {
  std::filesystem::path path;  ///< From the repository's root.
  std::string text;            ///< What it should hold.
};

/// The stale ones among `README.md` and the pages under `lessons/` and `docs/`. Writes nothing.
/// @throws support::UsageError, naming the page and the line, if a block cannot be filled.
[[nodiscard]] std::vector<StalePage> find_stale_pages(const std::filesystem::path& root);

}  // namespace streams::course
