/// @file
/// Writes a trace for the tests to draw. Usage: write_sample_trace FILE [sparse|threads|million]
#include <map>

#include "sketch.hpp"
#include "trace/writer.hpp"

namespace streams::test {
namespace {

Sketch small() {
  Sketch sketch(3);

  // A kernel in the default stream keeps two others apart.
  sketch.range("serial", 0, 6100);
  sketch.kernel(1, 10, 3000, "first");
  sketch.kernel(0, 3000, 3020, "between");
  sketch.kernel(2, 3020, 6020, "second");
  sketch.sync(6030);

  sketch.host_at(6100);
  sketch.range("pipeline", 6100, 8300);
  for (int chunk = 0; chunk < 3; ++chunk) {
    const int start = 6110 + (400 * chunk);
    sketch.upload(chunk + 1, start, start + 400);
    sketch.kernel(chunk + 1, start + 400, start + 1000, awkward_name);
    sketch.download(chunk + 1, start + 1000, start + 1300);
  }
  sketch.sync(8220);
  sketch.trace.streams[3].name = awkward_name;
  return sketch;
}

/// Kernels that take turns in eight streams, since the host waits for each.
Sketch sparse() {
  Sketch sketch(8);
  for (int i = 0; i < 100'000; ++i) {
    sketch.kernel((i % 8) + 1, (45 * i) + 2, (45 * i) + 43,
                  "fused<" + std::string(i % 8 == 0 ? 3000 : 1, 'T') + ">");
    sketch.sync(45 * (i + 1));
  }
  return sketch;
}

Sketch threads() {
  Sketch sketch(2);
  for (int i = 0; i < 64; ++i) {
    sketch.kernel((i % 2) + 1, 100 + (100 * (i / 2)), 200 + (100 * (i / 2)));
    sketch.trace.calls.back().thread = static_cast<trace::ThreadId>(i);
  }
  sketch.trace.gaps.push_back({trace::GapKind::DroppedRecords, "312 records were dropped"});
  return sketch;
}

/// Rounds of upload, kernel and download of uneven lengths in 64 streams, each with a sync.
Sketch million() {
  Sketch sketch(64);
  for (int i = 0, time = 0; i < 333'334; ++i) {
    const int stream = (i % 64) + 1;
    const int length = 5 + (i % 37);
    sketch.upload(stream, time + 4, time + 24);
    sketch.kernel(stream, time + 24, time + 24 + length);
    sketch.download(stream, time + 24 + length, time + 44 + length);
    sketch.sync(time += 46 + length);
  }
  return sketch;
}

}  // namespace
}  // namespace streams::test

int main(int argc, char** argv) {
  using namespace streams::test;
  const std::map<std::string, Sketch (*)()> samples{
      {"", small}, {"sparse", sparse}, {"threads", threads}, {"million", million}};
  const auto sample = samples.find(argc > 2 ? argv[2] : "");
  if (argc < 2 || sample == samples.end()) return 2;
  streams::trace::write_trace(argv[1], sample->second().finish());
}
