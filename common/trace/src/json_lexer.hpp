/// @file
/// Splits JSON into tokens, a block at a time, so that a large file is never in memory at once.
/// nlohmann/json's SAX parser alone needs longer for a million operations than `explain` may take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "trace/reader.hpp"

namespace streams::trace {

/// A token of JSON. End also stands for one that the end of the input cuts short.
enum class Token : std::uint8_t {
  OpenObject,
  CloseObject,
  OpenArray,
  CloseArray,
  Colon,
  Comma,
  Text,
  Number,
  True,
  False,
  Null,
  Invalid,
  End,
};

/// Reads a file, a pipe, or text in memory. A byte-order mark at the start is skipped.
class JsonLexer {
 public:
  /// A file's path, to tell it from a trace's text.
  struct Path {
    const std::string& text;
  };

  /// @throws Refusal, here or later, if the input cannot be read or is past a limit.
  JsonLexer(Path path, const ReadLimits& limits);
  JsonLexer(std::string_view text, const ReadLimits& limits);
  ~JsonLexer();
  JsonLexer(const JsonLexer&) = delete;
  JsonLexer& operator=(const JsonLexer&) = delete;

  Token next();

  /// Takes the next byte if it is `punctuation`: a short cut for next() in text without spaces.
  bool take(char punctuation) {
    if (buffer_[at_] != punctuation) return false;
    ++at_;
    return true;
  }

  /// A Text without its escapes, or a Number as written. Valid until the next token.
  [[nodiscard]] std::string_view text() const { return text_; }

  /// How many bytes lie before the latest token, or in all at the End.
  [[nodiscard]] std::uint64_t position() const { return discarded_ + start_; }

  /// Whether the End came within a token.
  [[nodiscard]] bool was_cut_short() const { return was_cut_short_; }

 private:
  Token scan();
  Token scan_text();
  Token scan_escaped_text();
  Token scan_number();
  Token scan_word(std::string_view word, Token token);
  Token invalid_or_end() const { return at_ == size_ ? Token::End : Token::Invalid; }
  bool scan_digits();
  bool scan_escape();
  bool scan_code_unit(std::uint32_t& unit);
  bool refill();
  void check_size(std::uint64_t bytes) const;

  ReadLimits limits_;
  int descriptor_ = -1;
  std::string buffer_;  ///< `size_` bytes and then a zero, at which every scan stops.
  std::size_t size_ = 0;
  std::size_t start_ = 0;  ///< Of the latest token.
  std::size_t at_ = 0;
  std::uint64_t discarded_ = 0;
  std::string_view text_;
  std::string unescaped_;
  bool was_cut_short_ = false;
};

}  // namespace streams::trace
