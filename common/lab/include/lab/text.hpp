/// @file
/// The few string helpers that messages and tables need.
#pragma once

#include <array>
#include <cstdio>
#include <string>
#include <string_view>

namespace lab {

/// `value` with `decimals` digits after the point.
inline std::string fixed(double value, int decimals = 2) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  return digits.data();
}

/// `text` with each control character replaced by `?`, so that it cannot steer a terminal.
inline std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool c1_control = byte == 0xc2 && i + 1 < text.size() &&
                            (static_cast<unsigned char>(text[i + 1]) & 0xe0U) == 0x80;
    result += byte < 0x20 || byte == 0x7f || c1_control ? '?' : text[i];
    if (c1_control) ++i;
  }
  return result;
}

/// `text` in double quotes, for a message.
inline std::string in_quotes(std::string_view text) { return '"' + printable(text) + '"'; }

/// "1 stream", "8 streams".
inline std::string count_of(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace lab
