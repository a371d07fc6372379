/// @file
/// The generated blocks of a Markdown page, and the excerpts of source that go into them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace streams::course {

/// What a block holds; docs/results.md describes each.
enum class BlockKind { Code, Table, Timeline, Output, Terminal, Lessons, Results, Fidelity, Next };

/// The comment that opens a block: its kind's name, then optionally a colon and an argument.
struct Marker {
  BlockKind kind = BlockKind::Code;
  std::string argument;
  std::string current_text;  ///< What the block holds now.
};

/// Gives the text of a block, ending in a newline; throws support::Error if it cannot.
using BlockText = std::function<std::string(const Marker&)>;

/// `page` with all between each marker and its `end` comment replaced. A marker stands alone on
/// its line, outside fenced code. Any other comment is ordinary text.
/// @throws support::UsageError, starting with the line's number, if a block is not closed, an
/// `end` closes nothing, or `text_of` fails.
[[nodiscard]] std::string fill_blocks(std::string_view page, const BlockText& text_of);

/// Lines of a source file.
struct Excerpt {
  std::string text;
  std::vector<std::size_t> lines;  ///< The number that each has in the file.
};

/// The lines of `source` between its two `//! [name]` markers, without their common indent and
/// without other excerpts' markers. With no such marker, the function or struct of that name.
/// @throws support::Error if there is neither, or not exactly two markers.
[[nodiscard]] Excerpt excerpt(std::string_view source, std::string_view name);

/// Rising numbers in short, as in "3-5,9".
[[nodiscard]] std::string as_ranges(const std::vector<std::size_t>& numbers);

/// `text` as a Markdown code block that nothing in it can close.
[[nodiscard]] std::string fenced(std::string_view text, std::string_view language);

/// `text` for a Markdown paragraph or table cell, in which it stays text.
[[nodiscard]] std::string escape_markdown(std::string_view text);

}  // namespace streams::course
