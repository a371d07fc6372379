/// @file
/// Pairing brackets, reporting errors and applying edits.

#include "source.hpp"

#include <algorithm>

#include "simcc/rewrite.hpp"
#include "support/text.hpp"

namespace streams::simcc {

std::string path_in(std::string_view literal) {
  std::string path;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\') ++i;
    path += literal[i];
  }
  return path;
}

Source::Source(std::string_view text) : text_(text), tokens_(tokenize(text)) { pair_brackets(); }

void Source::pair_brackets() {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::vector<Position> open;
  const auto fail_unclosed = [&] {
    fail(open.back(), "this '" + spell({open.back(), open.back() + 1}) + "' is never closed");
  };
  partners_.resize(size());
  for (Position at = 0; at < size(); ++at) {
    partners_[at] = at;
    if (tokens_[at].kind != TokenKind::Symbol) continue;
    const char symbol = tokens_[at].text.front();
    if (openers.find(symbol) != std::string_view::npos) {
      if (open.size() == nesting_limit) fail(at, "brackets are nested too deeply");
      open.push_back(at);
    } else if (const std::size_t kind = closers.find(symbol); kind != std::string_view::npos) {
      const bool matches = !open.empty() && tokens_[open.back()].text.front() == openers[kind];
      if (!matches && !open.empty() && !is(open.back(), "{")) fail_unclosed();
      if (!matches) fail(at, std::string("this '") + symbol + "' closes nothing");
      partners_[at] = open.back();
      partners_[open.back()] = at;
      open.pop_back();
    }
  }
  if (!open.empty()) fail_unclosed();
}

std::string Source::spell(Span span) const {
  std::string text;
  for (Position at = span.begin; at < std::min(span.end, size()); ++at) {
    if (tokens_[at].kind == TokenKind::Pragma) continue;
    const std::string_view previous = (*this)[at - 1].text;
    const bool touches_previous = previous.data() + previous.size() == tokens_[at].text.data();
    if (at != span.begin && !touches_previous) text += ' ';
    text += tokens_[at].text;
  }
  return text;
}

std::string Source::line_marker(Position at) const {
  const Token& token = (*this)[at];
  return "\n# " + std::to_string(token.line) + " " + std::string(token.file) +
         (token.in_system_header ? " 3\n" : "\n");
}

std::string Source::place(Position at) const {
  const Token& token = (*this)[std::min(at, size() - 1)];
  return support::printable(path_in(token.file)) + ":" + std::to_string(token.line);
}

void Source::fail(Position at, std::string_view cause) const {
  throw SourceError(place(at) + ": error: " + support::printable(cause));
}

void Source::insert_before(Position at, std::string_view text) { edits_[at].before += text; }

void Source::insert_after(Position at, std::string_view text) { edits_[at].after.insert(0, text); }

void Source::replace(Position at, std::string text) { edits_[at].replacement = std::move(text); }

void Source::erase(Span span) {
  // Spaces keep the columns in the compiler's messages right.
  for (Position at = span.begin; at < span.end; ++at) {
    std::string blank((*this)[at].text);
    std::replace_if(blank.begin(), blank.end(), [](char c) { return c != '\n'; }, ' ');
    replace(at, std::move(blank));
  }
}

std::string Source::edited() const {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [at, edit] : edits_) {
    if (at >= size()) break;
    const std::string_view original = tokens_[at].text;
    const auto offset = static_cast<std::size_t>(original.data() - text_.data());
    result += text_.substr(copied, offset - copied);
    result += edit.before;
    result += edit.replacement ? std::string_view(*edit.replacement) : original;
    result += edit.after;
    copied = offset + original.size();
  }
  return result.append(text_.substr(copied));
}

}  // namespace streams::simcc
