/// @file
/// What the commands that explain a trace share.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <optional>
#include <string>

#include "analyze/explain.hpp"
#include "analyze/print.hpp"
#include "cli/command.hpp"
#include "render/terminal.hpp"
#include "render/timeline.hpp"
#include "support/error.hpp"

namespace streams::scope {

/// The width and colour that suit an open file.
inline analyze::TextStyle text_style(int descriptor) {
  const render::TerminalStyle terminal = render::detect_terminal(descriptor);
  return {terminal.width, terminal.colour};
}

/// The `--range` option.
inline cli::Parameter range_option(std::string& range) {
  return cli::option("--range", "NAME", &range, "only the last NVTX range of this name");
}

/// Explains the last NVTX range called `range`, or the whole trace if that is empty.
inline analyze::Report explain_range(const trace::Trace& trace, const std::string& range) {
  if (range.empty()) return analyze::explain(trace);
  return analyze::explain(trace, render::require_window(trace, range));
}

/// Writes a command's result. A report that was lost on a full disk must not look like success.
inline void print_result(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw support::Error("cannot write the report to standard output");
  }
}

/// Prints the explanation that `run` and `sim` end with. It goes to stderr, since stdout is the
/// program's.
inline void report(const trace::Trace& trace, const analyze::Report& found) {
  const std::string text = to_text(trace, found, text_style(STDERR_FILENO));
  std::fputs(("\nstreamscope:\n" + text).c_str(), stderr);
}

/// Explains a trace, and prints that.
inline void report(const trace::Trace& trace) { report(trace, analyze::explain(trace)); }

}  // namespace streams::scope
