/// @file
/// `make bench-import`: how long `streamscope explain` takes over 26 MB from PyTorch's profiler.
#include "../analyze/explain_cost.hpp"
#include "profiled.hpp"

int main() {
  using namespace streams;
  constexpr double most_seconds = 0.34;  // A tenth of what HolisticTraceAnalysis took.
  const support::TemporaryFolder folder;
  const std::string path = folder.path() / "trace.json";
  {
    profiled::Job job;
    for (int step = 0; step < 45; ++step) {
      job.upload(20'000'000, false, false);
      job.layers(1000, 30, 10, "forward");
      job.layers(500, 10, 100, "backward");
      job.read_back("aten::item");
    }
    support::write_file(path, job.text());
  }
  analyze::Cost best;
  for (int run = 0; run < 5; ++run)
    best = std::min(best, analyze::explain_once(analyze::this_streamscope(), path));
  const bool is_met = best.seconds <= most_seconds;
  fmt::print("{} MB: {:.2f} s of CPU time, at most {} s   {}\n",
             std::filesystem::file_size(path) / 1'000'000, best.seconds, most_seconds,
             is_met ? "met" : "MISSED");
  return is_met ? 0 : 3;
}
