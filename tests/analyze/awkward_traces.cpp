/// @file
/// A benchmark: `streamscope explain` on the programs of awkward.cu, and on ten times their size.
///
/// The target for each is under 2 s of CPU time and 200 MiB, and at most 12 times as much for the
/// larger.
#include <algorithm>
#include <cstdio>

#include "explain_cost.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace streams::analyze {
namespace {

/// The fastest of five runs.
Cost measure(const char* program, int tenths) {
  const std::string tool = this_streamscope();
  const support::TemporaryFolder folder;
  const std::string trace = (folder.path() / "trace.json").string();
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{tool, "sim", "-q", "-o", trace, AWKWARD_SOURCE, "--", program,
                                 std::to_string(tenths)},
        {tool, "check", trace}}) {
    const support::ProcessResult result = support::run({command, support::Output::capture_merged});
    if (!result.succeeded()) throw support::Error(result.output);
  }
  Cost best;
  for (int run = 0; run < 5; ++run) best = std::min(best, explain_once(tool, trace));
  std::printf("%-8s %2d x: a trace of %6ju KiB, explained in %5.3f s and %5.1f MiB\n", program,
              tenths / 10, std::filesystem::file_size(trace) >> 10U, best.seconds, best.mebibytes);
  return best;
}

bool meets_target(const char* program) {
  const Cost usual = measure(program, 10);
  const Cost large = measure(program, 100);
  const bool is_met = usual.seconds < 2 && usual.mebibytes < 200 &&
                      large.seconds <= 12 * usual.seconds &&
                      large.mebibytes <= 12 * usual.mebibytes;
  std::printf("%-8s ten times the size takes %.1f times as long: target %s\n", program,
              large.seconds / usual.seconds, is_met ? "met" : "MISSED");
  return is_met;
}

}  // namespace
}  // namespace streams::analyze

int main() {
  try {
    int missed = 0;
    for (const char* program : {"strips", "columns", "polls"}) {
      missed += streams::analyze::meets_target(program) ? 0 : 1;
    }
    return missed;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
