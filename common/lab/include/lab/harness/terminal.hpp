/// @file
/// What a lesson does only on a terminal: colour, and a progress line.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace lab::detail {

/// Whether the environment variable `name` is set and not empty.
inline bool is_set(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0';
}

/// Whether `descriptor` is a terminal that understands escape sequences.
inline bool is_terminal(int descriptor) {
  const char* const kind = std::getenv("TERM");
  return ::isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

/// Whether to colour the standard output.
inline bool wants_colour() { return !is_set("NO_COLOR") && is_terminal(STDOUT_FILENO); }

/// Replaces the progress line with `text`; an empty text erases it.
inline void show_progress(const std::string& text) {
  if (is_terminal(STDERR_FILENO)) std::fprintf(stderr, "\r\033[K%.78s", text.c_str());
}

}  // namespace lab::detail
