/// @file
/// The benchmark: `streamscope explain` on a million operations in 64 streams, and on a tenth.
///
/// It passes if the million takes under 10 s of CPU time and 1 GiB, and at most 12 times as long.
#include <sys/resource.h>

#include <cstdio>

#include "support/files.hpp"
#include "support/process.hpp"
#include "trace/writer.hpp"

namespace streams::trace {
namespace {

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

struct Cost {
  double seconds = 0;
  long mebibytes = 0;
};

/// Of all children so far: their CPU time added up, and the memory of the largest.
Cost children_cost() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss / 1024};
}

Cost measure(std::uint32_t operations) {
  const support::TemporaryFolder folder;
  const std::string path = (folder.path() / "trace.json").string();
  write_pipeline(path, operations);
  const double before = children_cost().seconds;
  const support::ProcessResult result =
      support::run({{(support::install_root() / "bin/streamscope").string(), "explain", path},
                    support::Output::capture_merged});
  Cost cost = children_cost();
  cost.seconds -= before;
  if (!result.succeeded() || result.output.find("warning: host-sync") == std::string::npos) {
    std::printf("the sync was not found:\n%s", result.output.c_str());
    std::exit(1);
  }
  std::printf("%7u operations, a file of %3ju MiB: %5.2f s of CPU time, %4ld MiB\n", operations,
              std::filesystem::file_size(path) >> 20U, cost.seconds, cost.mebibytes);
  return cost;
}

}  // namespace
}  // namespace streams::trace

int main() {
  const auto tenth = streams::trace::measure(100'000);
  const auto whole = streams::trace::measure(1'000'000);
  return whole.seconds < 10 && whole.mebibytes < 1024 && whole.seconds <= 12 * tenth.seconds ? 0
                                                                                             : 1;
}
