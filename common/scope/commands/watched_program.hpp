/// @file
/// What the commands that run a program and then explain it have in common.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <string_view>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace streams::scope {

/// Prints one line of streamscope's own among the program's output.
inline void tell(std::string_view message) {
  fmt::print(stderr, "streamscope: {}\n", support::printable(message));
}

/// Says so if a signal ended the program.
inline void tell_of_signal(const support::ProcessResult& result, bool has_trace) {
  if (result.signal == 0) return;
  tell(fmt::format("the program was ended by signal {} ({}){}", result.signal,
                   strsignal(result.signal),
                   has_trace ? "; the trace holds what happened until then" : ""));
}

/// Finds out that a trace cannot be written before the program runs, which may take an hour, and
/// without touching an existing file.
/// @throws support::UsageError with the cause.
inline void require_writable(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  std::filesystem::create_directories(folder, ignored);
  if (std::filesystem::is_directory(path, ignored)) {
    errno = EISDIR;
  } else if (access((folder / ".").c_str(), W_OK) == 0) {
    return;
  }
  throw support::UsageError(
      fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace streams::scope
