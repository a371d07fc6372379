/// @file
/// Writes the trace that show.bats and browse.bats draw. Usage: write_sample_trace FILE
#include "sketch.hpp"
#include "trace/writer.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  streams::test::Sketch sketch(3);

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
    sketch.kernel(chunk + 1, start + 400, start + 1000, streams::test::awkward_name);
    sketch.download(chunk + 1, start + 1000, start + 1300);
  }
  sketch.sync(8220);
  sketch.trace.streams[3].name = streams::test::awkward_name;
  streams::trace::write_trace(argv[1], sketch.finish());
}
