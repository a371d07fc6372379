/// @file
/// Finds and replaces a page's generated blocks.
#include "course/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::course {
namespace {

using support::starts_with;
using support::trim;

/// The text of a comment that is alone on its line, or nothing.
std::string_view comment_text(std::string_view line) {
  constexpr std::string_view open = "<!--";
  constexpr std::string_view close = "-->";
  if (!starts_with(line, open)) return {};
  line.remove_prefix(open.size());
  if (!support::ends_with(line, close)) return {};
  return trim(line.substr(0, line.size() - close.size()));
}

std::optional<Marker> parse_marker(std::string_view comment) {
  // In the order of BlockKind.
  constexpr std::array<std::string_view, 9> names{
      "code", "table", "timeline", "output", "terminal", "lessons", "results", "fidelity", "next"};
  const std::size_t colon = comment.find(':');
  const auto* const name = std::find(names.begin(), names.end(), comment.substr(0, colon));
  if (name == names.end()) return std::nullopt;
  const std::string_view argument =
      colon == std::string_view::npos ? "" : comment.substr(colon + 1);
  return Marker{static_cast<BlockKind>(name - names.begin()), std::string(trim(argument))};
}

/// Follows a page's fenced code, in which comments are only text.
class Fences {
 public:
  /// The text of the comment on the page's next line, if it has one that counts.
  std::string_view comment_on(std::string_view line) {
    line = trim(line);
    if (!open_.empty()) {
      const bool only_fence = line.find_first_not_of(open_[0]) == std::string_view::npos;
      if (only_fence && starts_with(line, open_)) open_.clear();
      return {};
    }
    if (starts_with(line, "```") || starts_with(line, "~~~")) {
      open_ = line.substr(0, line.find_first_not_of(line[0]));
    }
    return comment_text(line);
  }

 private:
  std::string open_;
};

support::UsageError error_on_line(std::size_t index, std::string_view message) {
  return support::UsageError{fmt::format("{}: {}", index + 1, message)};
}

/// The line that closes the block opened on line `start`.
std::size_t find_end(const std::vector<std::string>& lines, std::size_t start) {
  Fences fences;
  for (std::size_t i = start + 1; i < lines.size(); ++i) {
    const std::string_view comment = fences.comment_on(lines[i]);
    if (comment == "end") return i;
    if (parse_marker(comment)) break;
  }
  throw error_on_line(start, "this block has no <!-- end -->");
}

/// A function or a struct at the left margin, with the comment above it.
Excerpt definition_of(std::string_view name, std::string_view source) {
  const std::vector<std::string> lines = support::lines_of(source);
  const auto defines = [&](const std::string& line) {
    return !line.empty() && line[0] != ' ' && line[0] != '/' &&
           (line.find(fmt::format(" {}(", name)) != std::string::npos ||
            line == fmt::format("struct {} {{", name));
  };
  auto first = std::find_if(lines.begin(), lines.end(), defines);
  auto last = std::find_if(first, lines.end(), [&](const std::string& line) {
    return starts_with(line, "}") || (&line == &*first && support::ends_with(line, "}"));
  });
  if (last == lines.end()) {
    throw support::Error(
        fmt::format("the source defines no {0}, and has no '//! [{0}]' lines", name));
  }
  while (first != lines.begin() && !std::prev(first)->empty()) --first;
  Excerpt found;
  for (; first <= last; ++first) {
    found.text += *first + '\n';
    found.lines.push_back(static_cast<std::size_t>(first - lines.begin()) + 1);
  }
  return found;
}

}  // namespace

std::string fill_blocks(std::string_view page, const BlockText& text_of) {
  const std::vector<std::string> lines = support::lines_of(page);
  std::string filled;
  Fences fences;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    filled += lines[i] + '\n';
    const std::string_view comment = fences.comment_on(lines[i]);
    if (comment == "end") throw error_on_line(i, "<!-- end --> follows no known marker");
    std::optional<Marker> marker = parse_marker(comment);
    if (!marker) continue;
    const std::size_t end = find_end(lines, i);
    for (std::size_t inner = i + 1; inner < end; ++inner)
      marker->current_text += lines[inner] + '\n';
    try {
      filled += text_of(*marker) + lines[end] + '\n';
    } catch (const support::Error& error) {
      throw error_on_line(i, error.what());
    }
    i = end;
  }
  return filled;
}

Excerpt excerpt(std::string_view source, std::string_view name) {
  const std::string marker = fmt::format("//! [{}]", name);
  if (source.find(marker) == std::string_view::npos) return definition_of(name, source);
  Excerpt found;
  std::vector<std::string> lines;
  std::size_t number = 0;
  std::size_t markers = 0;
  std::size_t indent = std::string::npos;
  for (const std::string& line : support::lines_of(source)) {
    ++number;
    if (trim(line) == marker) ++markers;
    if (markers != 1 || starts_with(trim(line), "//! [")) continue;
    lines.push_back(line);
    found.lines.push_back(number);
    indent = std::min(indent, line.find_first_not_of(' '));
  }
  if (markers == 2 && lines.empty()) {
    throw support::Error(fmt::format("there is nothing between the '{}' lines", marker));
  }
  if (markers != 2) {
    throw support::Error(
        fmt::format("the source needs two '{}' lines, and has {}", marker, markers));
  }
  for (const std::string& line : lines) {
    found.text += line.substr(std::min(indent, line.size())) + '\n';
  }
  return found;
}

std::string as_ranges(const std::vector<std::size_t>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return support::join(ranges, ",");
}

std::string fenced(std::string_view text, std::string_view language) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, text,
                     text.empty() || text.back() == '\n' ? "" : "\n");
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : support::printable(text)) {
    if (std::string_view("\\`*_[]<>|&").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace streams::course
