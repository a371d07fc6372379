/// @file
/// What one run of `streamscope explain` costs.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <limits>
#include <string>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace streams::analyze {

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();  ///< Of CPU time, the kernel's too.
  double mebibytes = 0;                                      ///< Resident, at the peak.

  bool operator<(const Cost& other) const { return seconds < other.seconds; }
};

inline std::string this_streamscope() {
  return (support::install_root() / "bin/streamscope").string();
}

/// Leaves the report in `<trace>.report`. support::run() does not tell what a child used.
inline Cost explain_once(std::string streamscope, std::string trace) {
  std::string command = "explain";
  const std::string report = trace + ".report";
  char* const arguments[] = {streamscope.data(), command.data(), trace.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, report.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  pid_t child = 0;
  int status = posix_spawn(&child, streamscope.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  rusage usage{};
  if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
    throw support::Error(streamscope + " explain failed");
  }
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace streams::analyze
