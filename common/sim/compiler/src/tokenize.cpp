/// @file
/// The lexer for preprocessed C++.

#include <algorithm>
#include <charconv>

#include "source.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The preprocessor writes a name's non-ASCII letters either as they are or as \uXXXX.
bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         c == '\\' || static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::vector<Token> run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n') {
        ++at_;
        ++next_.line;
        at_line_start_ = true;
      } else if (c == ' ' || (c >= '\t' && c <= '\r')) {
        ++at_;
      } else if (c == '#' && at_line_start_) {
        read_directive();
      } else {
        read_token();
        at_line_start_ = false;
      }
    }
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  std::size_t end_of_line() const { return std::min(text_.find('\n', at_), text_.size()); }

  void emit(TokenKind kind, std::size_t end) {
    next_.kind = kind;
    next_.text = text_.substr(at_, end - at_);
    tokens_.push_back(next_);
    if (kind == TokenKind::Literal) {
      next_.line += std::count(next_.text.begin(), next_.text.end(), '\n');
    }
    at_ = end;
  }

  // A line marker is `# LINE "FILE" FLAGS`, where the flag 3 means a system header.
  void read_directive() {
    const std::string_view line = text_.substr(at_, end_of_line() - at_);
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (!is_digit(peek(at_ + 2)) || open == close) return emit(TokenKind::Pragma, end_of_line());
    std::from_chars(&line[2], &line[open], next_.line);
    --next_.line;  // the marker's own line end is still to come
    next_.file = line.substr(open, close + 1 - open);
    next_.in_system_header = line.find('3', close) != std::string_view::npos;
    at_ += line.size();
  }

  void read_token() {
    const char c = text_[at_];
    if (is_digit(c) || (c == '.' && is_digit(peek(at_ + 1)))) {
      emit(TokenKind::Number, end_of_number());
    } else if (c == '"' || c == '\'') {
      emit(TokenKind::Literal, end_of_quoted(at_));
    } else if (is_word_character(c)) {
      read_word();
    } else {
      emit(TokenKind::Symbol, at_ + symbol_length());
    }
  }

  void read_word() {
    std::size_t end = at_;
    while (is_word_character(peek(end))) ++end;
    const std::string_view word = text_.substr(at_, end - at_);
    if (peek(end) == '"' && is_one_of(word, {"R", "LR", "uR", "UR", "u8R"})) {
      emit(TokenKind::Literal, end_of_raw_string(end));
    } else {
      emit(TokenKind::Word, end);
    }
  }

  std::size_t end_of_number() const {
    for (std::size_t end = at_ + 1;; ++end) {
      const char c = peek(end);
      const bool is_sign = (c == '+' || c == '-') &&
                           std::string_view("eEpP").find(text_[end - 1]) != std::string_view::npos;
      const bool is_separator = c == '\'' && is_word_character(peek(end + 1));
      if (!is_word_character(c) && c != '.' && !is_sign && !is_separator) return end;
    }
  }

  // An unterminated literal ends with its line; the compiler will say what is wrong.
  std::size_t end_of_quoted(std::size_t quote) const {
    std::size_t end = quote + 1;
    while (end < text_.size() && text_[end] != '\n') {
      if (text_[end] == text_[quote]) return end + 1;
      end += text_[end] == '\\' ? 2 : 1;
    }
    return std::min(end, text_.size());
  }

  std::size_t end_of_raw_string(std::size_t quote) const {
    constexpr std::size_t longest_delimiter = 16;
    const std::size_t length = text_.substr(quote + 1, longest_delimiter + 1).find('(');
    if (length == std::string_view::npos) return end_of_quoted(quote);
    const std::string closing = ")" + std::string(text_.substr(quote + 1, length)) + "\"";
    const std::size_t found = text_.find(closing, quote + length + 2);
    return found == std::string_view::npos ? text_.size() : found + closing.size();
  }

  std::size_t symbol_length() const {
    if (std::string_view("<>=.*:+-&|").find(peek(at_ + 1)) == std::string_view::npos) return 1;
    if (is_one_of(text_.substr(at_, 3), {"<<=", ">>=", "<=>", "...", "->*"})) return 3;
    const bool is_pair = is_one_of(text_.substr(at_, 2),
                                   {"::", "->", "<<", "<=", ">=", "==", "!=", "&&", "||", "++",
                                    "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ".*"});
    return is_pair ? 2 : 1;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  bool at_line_start_ = true;
  Token next_{{}, "\"<input>\"", 1};
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) { return Lexer(text).run(); }

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

}  // namespace streams::simcc
