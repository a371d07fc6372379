/// @file
/// What `make results` keeps of a recorded lesson.
#include <gmock/gmock.h>

#include "course/lesson_timelines.hpp"
#include "render/sketch.hpp"
#include "results_json.hpp"
#include "support/files.hpp"
#include "trace/reader.hpp"

namespace streams::course {
namespace {

using testing::HasSubstr;

LessonTrace lesson_with(int launches) {
  test::Sketch sketch(1);
  sketch.trace.processes.push_back({{}, 1, "/home/someone/bin/06_demo --once"});
  sketch.range("few", 0, 100);
  sketch.kernel(1, 10, 90);
  sketch.sync(100);
  sketch.range("many", 100, 200 + launches);
  for (int i = 0; i < launches; ++i) sketch.kernel(1, 110 + i, 111 + i);
  return {sketch.finish(), {{"few"}, {"many"}}};
}

class Store : public testing::Test {
 protected:
  std::vector<std::string> store_lesson_with(int launches) const {
    support::write_file(folder.path() / "run.json", test::results_json(true));
    return store(folder.path() / "run.json", "a table\n", lesson_with(launches), folder.path());
  }

  support::TemporaryFolder folder;
  StoredRun stored{folder.path(), true, "06_demo"};
};

TEST_F(Store, KeepsTheRunItsDeviceAndItsCommandButNoFolderNames) {
  EXPECT_THAT(store_lesson_with(5), testing::IsEmpty());
  EXPECT_EQ(support::read_file(stored.json()), test::results_json(true));
  EXPECT_EQ(support::read_file(stored.output()), "a table\n");
  EXPECT_THAT(support::read_file(stored.provenance()), HasSubstr(R"("device": "Simulated reference",
  "simulated": true,
  "command": "make)"));
  const trace::Trace trace = trace::read_trace(stored.trace());
  EXPECT_EQ(trace.operations.size(), 6U);
  EXPECT_EQ(trace.processes[0].command, "06_demo --once");
}

TEST_F(Store, ALongVariantIsDrawnButLeftOutOfTheTrace) {
  EXPECT_THAT(store_lesson_with(2000), testing::ElementsAre("many"));
  EXPECT_LE(std::filesystem::file_size(stored.trace()), stored_trace_bytes);
  EXPECT_EQ(trace::read_trace(stored.trace()).operations.size(), 1U);
  EXPECT_THAT(support::read_file(stored.image()), HasSubstr(">many <"));
  EXPECT_THAT(support::read_file(stored.terminal()), HasSubstr("\nmany: "));
}

}  // namespace
}  // namespace streams::course
