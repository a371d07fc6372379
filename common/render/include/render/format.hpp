/// @file
/// Figures and names as they appear in and around a timeline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/basics.hpp"

namespace streams::render {

/// Three significant digits and a unit, in ASCII: "3.50 ms", "820 us".
[[nodiscard]] std::string format_time(trace::Time time);

/// The same for sizes: "4.00 MiB", "12 bytes".
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);

/// How many terminal columns the valid UTF-8 `text` takes.
[[nodiscard]] std::size_t columns_of(std::string_view text);

/// `text`, made printable, and cut short with ".." if it takes more than `columns`.
[[nodiscard]] std::string clip(std::string_view text, std::size_t columns);

/// `text`, made printable, and broken at spaces into lines of at most `columns`.
[[nodiscard]] std::vector<std::string> wrap(std::string_view text, std::size_t columns);

}  // namespace streams::render
