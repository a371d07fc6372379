#include "support/columns.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.hpp"
#include "utf8.hpp"

namespace streams::support {
namespace {

/// `wcwidth` would do, but it depends on the process's locale.
std::size_t width_of(char32_t code) {
  if (code >= 0x300 && code <= 0x36F) return 0;  // Combining accents.
  constexpr std::array<std::pair<char32_t, char32_t>, 7> wide{{{0x1100, 0x115F},
                                                               {0x2E80, 0xA4CF},
                                                               {0xAC00, 0xD7A3},
                                                               {0xF900, 0xFAFF},
                                                               {0xFF00, 0xFF60},
                                                               {0x1F300, 0x1FAFF},
                                                               {0x20000, 0x3FFFD}}};
  for (const auto& [first, last] : wide) {
    if (code >= first && code <= last) return 2;
  }
  return 1;
}

/// How many bytes at the start of `text` fit in `columns`.
std::size_t bytes_that_fit(std::string_view text, std::size_t columns) {
  std::size_t bytes = 0;
  while (!text.empty()) {
    const Character next = take_character(text);
    const std::size_t width = width_of(next.code);
    if (width > columns) break;
    columns -= width;
    bytes += next.bytes.size();
  }
  return bytes;
}

bool ends_with_number(std::string_view text) {
  const std::string_view word = text.substr(text.rfind(' ') + 1);
  return !word.empty() && word.back() != '.' &&
         word.find_first_not_of("0123456789.") == std::string_view::npos;
}

/// How many bytes of `text` go on its first line.
std::size_t first_line_of(std::string_view text, std::size_t columns, LongWords long_words) {
  const std::size_t fit = bytes_that_fit(text, columns);
  if (fit == text.size()) return fit;
  const auto may_break = [&](std::size_t at) {
    return text[at] == ' ' && !ends_with_number(text.substr(0, at));
  };
  for (std::size_t at = fit; at > 0; --at) {
    if (may_break(at)) return at;
  }
  if (long_words == LongWords::keep) {
    std::size_t at = fit + 1;
    while (at < text.size() && !may_break(at)) ++at;
    return at;
  }
  const std::size_t space = text.rfind(' ', fit);
  if (space != std::string_view::npos) return space;
  return std::max(fit, take_character(text).bytes.size());
}

}  // namespace

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) columns += width_of(take_character(text).code);
  return columns;
}

std::string clip(std::string_view text, std::size_t columns) {
  std::string safe = printable(text);
  if (columns_of(safe) <= columns) return safe;
  if (columns < 3) return "";
  return safe.substr(0, bytes_that_fit(safe, columns - 2)) + "..";
}

std::vector<std::string> wrap(std::string_view text, std::size_t columns, LongWords long_words) {
  const std::string safe = printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = trim(safe); !rest.empty();) {
    const std::size_t bytes = first_line_of(rest, columns, long_words);
    lines.emplace_back(trim(rest.substr(0, bytes)));
    rest = trim(rest.substr(bytes));
  }
  return lines;
}

std::string paragraph(std::string_view lead, std::string_view text, std::size_t columns) {
  const std::size_t indent = columns_of(lead);
  const auto lines = wrap(text, columns - std::min(columns, indent), LongWords::keep);
  return std::string(lead) + join(lines, '\n' + std::string(indent, ' ')) + '\n';
}

}  // namespace streams::support
