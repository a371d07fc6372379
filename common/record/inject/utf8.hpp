/// @file
/// UTF-8, whatever the program's locale.
#pragma once

#include <cstdint>
#include <string>

namespace streams::record {

/// Appends one code point.
inline void append_utf8(std::string& bytes, std::uint32_t code) {
  const unsigned more = unsigned{code >= 0x80} + unsigned{code >= 0x800} + unsigned{code > 0xffff};
  bytes += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | (code >> (6 * more)));
  for (unsigned i = more; i-- > 0;) bytes += static_cast<char>(0x80U | (code >> (6 * i) & 0x3fU));
}

}  // namespace streams::record
