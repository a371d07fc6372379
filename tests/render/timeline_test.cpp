/// @file
/// Which records of a trace go into which rows.
#include "render/timeline.hpp"

#include <gmock/gmock.h>

#include "sketch.hpp"
#include "support/error.hpp"

namespace streams::render {
namespace {

using test::Sketch;
using testing::ElementsAre;

std::vector<std::string> labels(const Timeline& timeline) {
  std::vector<std::string> all;
  all.reserve(timeline.rows.size());
  for (const Row& row : timeline.rows) all.push_back(row.label);
  return all;
}

std::vector<Activity> activities(const Row& row) {
  std::vector<Activity> all;
  all.reserve(row.bars.size());
  for (const Bar& bar : row.bars) all.push_back(bar.activity);
  return all;
}

TEST(Timeline, HasARowForTheHostAndEachStreamThatWorked) {
  Sketch sketch(3);
  sketch.upload(3, 10, 20);
  sketch.kernel(3, 20, 30);
  sketch.download(0, 30, 40);
  sketch.sync(41);
  const Timeline timeline = make_timeline(sketch.finish(), "run");

  ASSERT_THAT(labels(timeline), ElementsAre("host", "default stream", "stream 3"));
  EXPECT_THAT(activities(timeline.rows[0]), ElementsAre(Activity::HostCall, Activity::HostCall,
                                                        Activity::HostCall, Activity::HostWait));
  EXPECT_THAT(activities(timeline.rows[1]), ElementsAre(Activity::Download));
  EXPECT_THAT(activities(timeline.rows[2]), ElementsAre(Activity::Upload, Activity::Kernel));
}

TEST(Timeline, OfAWholeRunLeavesOutSetUpAndTearDown) {
  Sketch sketch(1);
  sketch.call(trace::CallKind::Other, "cudaSetDevice");
  sketch.host_at(5000);
  sketch.kernel(1, 5010, 5100);
  sketch.host_at(9000);
  sketch.call(trace::CallKind::Other, "cudaStreamDestroy");
  const Timeline timeline = make_timeline(sketch.finish(), "run");

  EXPECT_EQ(timeline.span, Sketch::us(100));
  EXPECT_EQ(timeline.rows[0].bars.size(), 1U);
  EXPECT_EQ(timeline.rows[1].bars[0].time.start, Sketch::us(10));
}

TEST(Timeline, OfARangeIsItsLastRunUpToTheEndOfItsWork) {
  Sketch sketch(2);
  sketch.range("variant", 0, 100);
  sketch.kernel(1, 10, 90);
  sketch.host_at(200);
  sketch.range("variant", 200, 210);
  sketch.kernel(2, 205, 500);
  const Timeline timeline = make_range_timeline(sketch.finish(), "variant");

  EXPECT_THAT(labels(timeline), ElementsAre("host", "stream 2"));
  EXPECT_EQ(timeline.span, Sketch::us(300));
}

TEST(Timeline, AnUnknownRangeListsTheKnownOnes) {
  Sketch sketch(1);
  sketch.range("a", 0, 1);
  sketch.range("a", 2, 3);
  sketch.range("b", 4, 5);
  EXPECT_THAT([&] { (void)make_range_timeline(sketch.finish(), "c"); },
              testing::ThrowsMessage<support::UsageError>(
                  testing::StrEq("no NVTX range is called 'c'; the trace has 'a', 'b'")));
}

TEST(Timeline, APageableCopyHoldsTheHostUp) {
  Sketch sketch(1);
  sketch.upload(1, 0, 10);
  sketch.trace.calls[0].transfer.from = trace::MemoryKind::Pageable;
  EXPECT_THAT(activities(make_timeline(sketch.finish(), "").rows[0]),
              ElementsAre(Activity::HostWait));
}

TEST(Timeline, BranchesOfAGraphGetRowsOfTheirOwn) {
  Sketch sketch(1);
  sketch.kernel(1, 10, 50);
  sketch.trace.calls[0].kind = trace::CallKind::GraphLaunch;
  sketch.trace.calls[0].graph = trace::GraphId{0};
  for (const int start : {20, 60}) {
    sketch.trace.operations.push_back(sketch.trace.operations[0]);
    sketch.trace.operations.back().time = {Sketch::us(start), Sketch::us(start + 30)};
  }
  const Timeline timeline = make_timeline(sketch.finish(), "");

  ASSERT_THAT(labels(timeline), ElementsAre("host", "stream 1", "stream 1 (2)"));
  EXPECT_EQ(timeline.rows[1].bars.size(), 2U);
}

TEST(Timeline, SaysWhereItCameFrom) {
  Sketch sketch(1);
  EXPECT_EQ(make_timeline(sketch.finish(), "").source, "simulated, profile reference");
  sketch.trace.origin = {};
  sketch.trace.devices.push_back({{}, "Some GPU"});
  sketch.trace.gaps.emplace_back();
  const Timeline timeline = make_timeline(sketch.finish(), "");
  EXPECT_EQ(timeline.source, "recorded on Some GPU");
  EXPECT_FALSE(timeline.complete);
}

}  // namespace
}  // namespace streams::render
