/// @file
/// A benchmark: `streamscope explain` on a million operations in 64 streams, and on a tenth, in
/// turns with the last release. It exits with 3 if a target is missed.
/// Usage: million_operations STREAMSCOPE_OF_THE_RELEASE
#include <algorithm>
#include <cstdio>

#include "explain_cost.hpp"
#include "trace/writer.hpp"

namespace streams::analyze {
namespace {

using namespace trace;
using namespace std::chrono_literals;

constexpr std::uint32_t stream_count = 64;
constexpr std::uint64_t chunk_bytes = std::uint64_t{1} << 20U;

/// Rounds of upload, kernel and download, each followed by a needless sync, so that the analysis
/// has causes to cost. Written as it goes, so that this process stays small.
void write_pipeline(const std::string& path, std::uint32_t operations) {
  Writer writer(path, {true, "benchmark", true, true});
  for (std::uint32_t i = 0; i < stream_count; ++i) {
    writer.write(Stream{StreamId{i}, {}, {}, StreamKind::NonBlocking});
  }
  std::uint32_t calls = 0;
  Time host{};
  Time device{};
  const auto write_call = [&](CallKind kind, const Name& name, StreamId stream, Time end) {
    Call call{CallId{calls++}, kind};
    call.name = name;
    call.stream = stream;
    call.time = {std::exchange(host, end), end};
    writer.write(call);
    return call.id;
  };
  for (std::uint32_t i = 0; i < operations; ++i) {
    const std::uint32_t stage = i % 3;
    const StreamId stream{i / 3 % stream_count};
    const std::uint64_t source = 0x7f0000000000 + (((index(stream) * 4) + stage) * chunk_bytes);
    Operation work{OperationKind::Kernel, "scale(float const*, float*)"};
    work.call = stage == 1 ? write_call(CallKind::Launch, "cudaLaunchKernel", stream, host + 4100ns)
                           : write_call(CallKind::Copy, "cudaMemcpyAsync", stream, host + 3000ns);
    if (stage == 1) {
      work.shape = {{1024}, {256}};
    } else {
      work = {OperationKind::Copy, {}, {}, work.call};
      work.transfer = {chunk_bytes, MemoryKind::Pinned, MemoryKind::Device};
      if (stage == 2) std::swap(work.transfer.from, work.transfer.to);
    }
    work.stream = stream;
    work.time.start = std::max(host, device) + 1500ns;
    device = work.time.end = work.time.start + 21'337ns;
    work.accesses = {{source, chunk_bytes, AccessMode::Read},
                     {source + chunk_bytes, chunk_bytes, AccessMode::Write}};
    writer.write(work);
    if (stage == 2) write_call(CallKind::StreamSync, "cudaStreamSynchronize", stream, device + 2us);
  }
  writer.finish();
}

struct Costs {
  Cost release;
  Cost now;
};

/// The fastest of five runs each.
Costs measure(const std::string& release, std::uint32_t operations) {
  const support::TemporaryFolder folder;
  const std::string path = (folder.path() / "trace.json").string();
  write_pipeline(path, operations);
  const auto explain = [&](const std::string& streamscope) {
    const Cost cost = explain_once(streamscope, path);
    if (support::read_file(path + ".report").find("warning: host-sync") == std::string::npos) {
      throw support::Error(streamscope + " did not find the needless sync");
    }
    return cost;
  };
  Costs best;
  for (int run = 0; run < 5; ++run) {
    best.release = std::min(best.release, explain(release));
    best.now = std::min(best.now, explain(this_streamscope()));
  }
  std::printf(
      "%7u operations, a file of %3ju MiB: %5.2f s and %3.0f MiB (release: %5.2f s and %3.0f "
      "MiB)\n",
      operations, std::filesystem::file_size(path) >> 20U, best.now.seconds, best.now.mebibytes,
      best.release.seconds, best.release.mebibytes);
  return best;
}

bool meets_targets(const std::string& release) {
  const Costs tenth = measure(release, 100'000);
  const Costs whole = measure(release, 1'000'000);
  bool are_met = true;
  const auto report = [&](const char* what, double ratio, double most) {
    std::printf("%-32s %5.2f   at most %5.2f   %s\n", what, ratio, most,
                ratio <= most ? "met" : "MISSED");
    are_met = are_met && ratio <= most;
  };
  report("CPU time, against the release", whole.now.seconds / whole.release.seconds, 1.0 / 3);
  report("memory, against the release", whole.now.mebibytes / whole.release.mebibytes, 1.0 / 2);
  report("CPU time, against a tenth", whole.now.seconds / tenth.now.seconds, 12);
  return are_met;
}

}  // namespace
}  // namespace streams::analyze

int main(int argc, char** argv) {
  try {
    if (argc != 2)
      throw streams::support::Error("usage: million_operations STREAMSCOPE_OF_THE_RELEASE");
    return streams::analyze::meets_targets(argv[1]) ? 0 : 3;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
