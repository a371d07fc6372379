/// @file
/// Reads UTF-8 a character at a time.
#pragma once

#include <array>
#include <string_view>

namespace streams::support {

inline constexpr char32_t invalid_character = 0xFFFFFFFF;

struct Character {
  char32_t code;
  std::string_view bytes;
};

/// Removes the first UTF-8 character from `text`. A byte that starts none is invalid on its own.
inline Character take_character(std::string_view& text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const std::size_t length = byte(0) < 0x80 ? 1 : byte(0) < 0xE0 ? 2 : byte(0) < 0xF0 ? 3 : 4;
  char32_t code = length == 1 ? byte(0) : byte(0) & (0x7FU >> length);
  bool valid = length == 1 || (byte(0) >= 0xC0 && byte(0) < 0xF8 && length <= text.size());
  for (std::size_t i = 1; valid && i < length; ++i) {
    valid = (byte(i) & 0xC0U) == 0x80;
    code = code << 6U | (byte(i) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest_of_length{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  valid = valid && code >= smallest_of_length[length] && code <= 0x10FFFF && !surrogate;

  const Character character{valid ? code : invalid_character, text.substr(0, valid ? length : 1)};
  text.remove_prefix(character.bytes.size());
  return character;
}

}  // namespace streams::support
