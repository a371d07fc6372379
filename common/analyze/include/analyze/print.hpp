/// @file
/// Reports as text and as JSON. Names from the trace are escaped here.
#pragma once

#include <cstddef>
#include <string>

#include "analyze/explain.hpp"

namespace streams::analyze {

/// How text for a terminal looks.
struct TextStyle {
  std::size_t width = 100;
  bool colour = false;
};

/// One finding: a heading, its message, its fix and its lesson. Ends with a newline.
[[nodiscard]] std::string to_text(const Finding& finding, const TextStyle& style = {});

/// The summary, the critical path, every finding, and what was left unchecked.
[[nodiscard]] std::string to_text(const trace::Trace& trace, const Report& report,
                                  const TextStyle& style = {});

/// What `streamscope explain --json` prints.
[[nodiscard]] std::string to_json(const trace::Trace& trace, const Report& report);

/// Two runs side by side, and which findings went, came and stayed.
[[nodiscard]] std::string comparison_text(const Report& before, const Report& after,
                                          const TextStyle& style = {});

/// What `streamscope compare --json` prints.
[[nodiscard]] std::string comparison_json(const Report& before, const Report& after);

}  // namespace streams::analyze
