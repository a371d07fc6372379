/// @file
/// Whole lines, since one that was redrawn would overwrite the program's own output.

#include "progress.hpp"

#include <unistd.h>

#include <ctime>
#include <string>

#include "settings.hpp"
#include "system.hpp"

namespace streams::sim::executor {
namespace {

std::time_t real_seconds() {
  timespec now{};
  STREAMS_SYSTEM(clock_gettime)(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec;
}

}  // namespace

void show_progress(const Launch& launch, std::uint64_t block, std::uint64_t blocks) {
  constexpr std::time_t seconds_between_lines = 5;
  static const bool is_on_terminal = isatty(STDERR_FILENO) != 0;
  if (!is_on_terminal) return;
  static const std::time_t start = real_seconds();
  static std::time_t shown = start;
  static std::uint64_t launches = 0;
  if (block == 0) ++launches;
  const std::time_t now = real_seconds();
  if (now - shown < seconds_between_lines) return;
  shown = now;
  report("running for " + std::to_string(now - start) + " s, now in launch " +
         std::to_string(launches) + ", block " + std::to_string(block + 1) + " of " +
         std::to_string(blocks) + " of " + launch.kernel->name.str());
}

}  // namespace streams::sim::executor
