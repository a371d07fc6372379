/// @file
/// Formats figures, and measures, clips and wraps text.
#include "render/format.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "support/text.hpp"

namespace streams::render {
namespace {

/// `value` of `units[0]`, in the largest unit of which there is at least one.
template <std::size_t Count>
std::string with_unit(double value, double step, const std::array<std::string_view, Count>& units) {
  std::size_t unit = 0;
  for (; unit + 1 < Count && value >= step - 0.5; ++unit) value /= step;
  int decimals = 0;
  if (unit > 0 && value < 99.95) decimals = value < 9.995 ? 2 : 1;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

struct Character {
  std::size_t bytes;
  std::size_t columns;
};

/// The first character of `text`. `wcwidth` would do, but it depends on the process's locale.
Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0xC0) return {1, 1};
  const std::size_t bytes = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  if (bytes > text.size()) return {1, 1};
  char32_t code = lead & (0xFFU >> (bytes + 1));
  for (std::size_t i = 1; i < bytes; ++i) {
    code = (code << 6U) | (static_cast<unsigned char>(text[i]) & 0x3FU);
  }
  if (code >= 0x300 && code <= 0x36F) return {bytes, 0};  // Combining accents.
  constexpr std::array<std::pair<char32_t, char32_t>, 7> wide{{{0x1100, 0x115F},
                                                               {0x2E80, 0xA4CF},
                                                               {0xAC00, 0xD7A3},
                                                               {0xF900, 0xFAFF},
                                                               {0xFF00, 0xFF60},
                                                               {0x1F300, 0x1FAFF},
                                                               {0x20000, 0x3FFFD}}};
  for (const auto& [first, last] : wide) {
    if (code >= first && code <= last) return {bytes, 2};
  }
  return {bytes, 1};
}

/// The longest start of `text` that fits in `columns`.
std::string_view fitting_prefix(std::string_view text, std::size_t columns) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Character next = first_character(text.substr(bytes));
    if (next.columns > columns) break;
    columns -= next.columns;
    bytes += next.bytes;
  }
  return text.substr(0, bytes);
}

}  // namespace

std::string format_time(trace::Time time) {
  return with_unit<4>(static_cast<double>(time.count()), 1000, {"ns", "us", "ms", "s"});
}

std::string format_bytes(std::uint64_t bytes) {
  return with_unit<4>(static_cast<double>(bytes), 1024, {"bytes", "KiB", "MiB", "GiB"});
}

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    columns += next.columns;
    text.remove_prefix(next.bytes);
  }
  return columns;
}

std::string clip(std::string_view text, std::size_t columns) {
  std::string safe = support::printable(text);
  if (columns_of(safe) <= columns) return safe;
  if (columns < 3) return "";
  return std::string(fitting_prefix(safe, columns - 2)) + "..";
}

std::vector<std::string> wrap(std::string_view text, std::size_t columns) {
  const std::string safe = support::printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = support::trim(safe); !rest.empty();) {
    std::string_view line = fitting_prefix(rest, columns);
    if (line.empty()) line = rest.substr(0, first_character(rest).bytes);
    if (line.size() < rest.size()) {
      const std::size_t space = rest.rfind(' ', line.size());
      if (space != std::string_view::npos) line = rest.substr(0, space);
    }
    lines.emplace_back(support::trim(line));
    rest = support::trim(rest.substr(line.size()));
  }
  return lines;
}

}  // namespace streams::render
