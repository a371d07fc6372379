/// @file
/// Draws timelines with characters.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "render/timeline.hpp"

namespace streams::render {

/// What a terminal can show. The defaults suit a log file or a Markdown code block.
struct TerminalStyle {
  std::size_t width = 100;       ///< No line is wider. Below 40 it counts as 40.
  std::size_t stream_rows = 20;  ///< More streams than this share rows.
  bool colour = false;
  bool unicode = false;
};

/// The style for the open file `descriptor`: the width from `COLUMNS` or the terminal, colour only
/// on a terminal and without `NO_COLOR`, Unicode only on a terminal with a UTF-8 locale.
[[nodiscard]] TerminalStyle detect_terminal(int descriptor);

/// The timelines on one time scale, with a legend and where they came from. Those that would be
/// too short to read are repeated, magnified, in the space to their right.
[[nodiscard]] std::string to_terminal(const std::vector<Timeline>& timelines,
                                      const TerminalStyle& style = {});

}  // namespace streams::render
