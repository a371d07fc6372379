/// @file
/// Preprocessed text as a list of tokens, with edits that leave everything else where it is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace streams::simcc {

/// A token's place in a Source. Reading at any position is safe: outside the text, it is empty.
using Position = std::size_t;

/// The tokens from `begin` up to, but not including, `end`.
struct Span {
  Position begin = 0;
  Position end = 0;

  [[nodiscard]] bool empty() const { return begin >= end; }
};

/// Keywords are words too. Each `>` is a symbol of its own, except in `>=` and `>>=`.
enum class TokenKind : std::uint8_t { Word, Number, Literal, Symbol, Pragma, End };

/// One token, and where the line markers say that it came from.
struct Token {
  std::string_view text;
  std::string_view file;  ///< As a string literal, with its quotes.
  std::uint32_t line = 0;
  TokenKind kind = TokenKind::End;
  bool in_system_header = false;
};

/// Splits the preprocessor's output into tokens. It accepts any bytes.
[[nodiscard]] std::vector<Token> tokenize(std::string_view text);

/// The path that a line marker's string literal names.
[[nodiscard]] std::string path_in(std::string_view literal);

/// Whether `text` is among `choices`.
[[nodiscard]] bool is_one_of(std::string_view text,
                             std::initializer_list<std::string_view> choices);

/// A translation unit that is being rewritten. Reading always gives the original tokens.
class Source {
 public:
  /// How deep brackets and statements may nest.
  static constexpr std::size_t nesting_limit = 256;

  /// @throws SourceError if brackets do not pair up.
  explicit Source(std::string_view text);

  [[nodiscard]] Position size() const { return tokens_.size(); }
  [[nodiscard]] const Token& operator[](Position at) const {
    return at < size() ? tokens_[at] : past_end_;
  }
  [[nodiscard]] bool is(Position at, std::string_view text) const {
    return (*this)[at].text == text;
  }
  [[nodiscard]] bool is_any(Position at, std::initializer_list<std::string_view> choices) const {
    return is_one_of((*this)[at].text, choices);
  }

  /// The other half of the bracket at `at`; for any other token, `at` itself.
  [[nodiscard]] Position partner(Position at) const { return at < size() ? partners_[at] : at; }
  /// Whether `at` closes a bracket or lies past the end, so that a forward scan must stop.
  [[nodiscard]] bool ends_group(Position at) const { return at >= size() || partners_[at] < at; }
  /// The position after the token at `at`, or after the whole group that it opens.
  [[nodiscard]] Position after(Position at) const {
    return (ends_group(at) ? at : partner(at)) + 1;
  }
  /// What lies between the bracket at `open` and its partner.
  [[nodiscard]] Span inside(Position open) const { return {open + 1, partner(open)}; }

  /// The tokens of `span`, on one line.
  [[nodiscard]] std::string spell(Span span) const;
  /// A line marker after which text counts as being where the token at `at` is.
  [[nodiscard]] std::string line_marker(Position at) const;
  /// `file:line` of the token at `at`, for a message.
  [[nodiscard]] std::string place(Position at) const;
  /// @throws SourceError at the line of the token at `at`.
  [[noreturn]] void fail(Position at, std::string_view cause) const;

  /// Puts `text` before the token, and after what has been put there already.
  void insert_before(Position at, std::string_view text);
  /// Puts `text` after the token, and before what has been put there already. So, at both ends,
  /// later insertions nest inside earlier ones.
  void insert_after(Position at, std::string_view text);
  void replace(Position at, std::string text);
  void erase(Span span);

  /// The text with all its edits.
  [[nodiscard]] std::string edited() const;

 private:
  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
  };

  void pair_brackets();

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<Position> partners_;
  std::map<Position, Edit> edits_;
  Token past_end_;
};

}  // namespace streams::simcc
