/// @file
/// Fits text into the columns of a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace streams::support {

/// How many terminal columns `text` takes.
[[nodiscard]] std::size_t columns_of(std::string_view text);

/// `text`, made printable, and cut short with ".." if it takes more than `columns`.
[[nodiscard]] std::string clip(std::string_view text, std::size_t columns);

/// What becomes of a word that is wider than a line.
enum class LongWords : std::uint8_t {
  split,  ///< For a picture, which has an edge.
  keep    ///< For prose, where it is a path or a name that someone will copy.
};

/// `text`, made printable, and broken at spaces into lines of at most `columns`. A number stays
/// with the word after it, which is often its unit.
[[nodiscard]] std::vector<std::string> wrap(std::string_view text, std::size_t columns,
                                            LongWords long_words = LongWords::split);

/// `lead`, then `text` wrapped to `columns` with its later lines indented as far, then a line end.
[[nodiscard]] std::string paragraph(std::string_view lead, std::string_view text,
                                    std::size_t columns);

}  // namespace streams::support
