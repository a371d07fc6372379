/// @file
/// What the timeline page points at: a finding's cases, and what work and calls waited for.
#include <gmock/gmock.h>

#include "program.hpp"

namespace streams::analyze {
namespace {

/// Independent kernels, each followed by a needless sync. The one of `longest` takes longest.
Program syncing_loop(std::size_t rounds, std::size_t longest) {
  Program program;
  const std::array two{program.stream(), program.stream()};
  for (std::size_t i = 0; i < rounds; ++i) {
    program.line = 1;
    program.kernel(two.at(i % 2), {writes(64 * (i % 2))}, i == longest ? 2ms : 1ms);
    program.line = 2;
    program.sync();
  }
  return program;
}

TEST(Cases, AreAllThereAndTheNamedOneIsFirst) {
  const Report report = syncing_loop(3001, 1700).explain();
  const Finding& finding = report.findings.at(0);
  ASSERT_EQ(finding.id, FindingId::HostSync);
  EXPECT_EQ(finding.count, 3000U);
  ASSERT_EQ(finding.cases.size(), 3000U);
  EXPECT_EQ(finding.cases[0].call, trace::CallId{3401});
  EXPECT_EQ(finding.cases[0].other, 1700U);
  for (const Case& each : finding.cases) {
    ASSERT_EQ(trace::index(each.call.value()) % 2, 1U) << "a launch is marked";
    ASSERT_FALSE(each.operation);
  }
}

TEST(Cases, OutsideTheSampleAreFoundOnRequest) {
  const trace::Trace trace = syncing_loop(20001, 0).finish();
  const Finding sampled = explain(trace).findings.at(0);
  const Finding whole = explain(trace, std::nullopt, Cases::All).findings.at(0);
  EXPECT_LT(sampled.cases.size(), 5000U);
  EXPECT_EQ(whole.cases.size(), 20000U);
  EXPECT_EQ(whole.count, 20000U);
  EXPECT_EQ(whole.message, sampled.message);
}

TEST(Cases, OfARaceHoldBothSidesEachTime) {
  Program program;
  const std::array two{program.stream(), program.stream()};
  for (int i = 0; i < 1200; ++i) {
    for (const StreamId stream : two) {
      program.line = trace::index(stream);
      program.kernel(stream, {writes(0)});
    }
    program.sync();
  }
  const Finding race = program.explain().findings.at(0);
  ASSERT_EQ(race.id, FindingId::Race);
  ASSERT_EQ(race.cases.size(), 1200U);
  EXPECT_EQ(race.cases.back().operation, 2398U);
  EXPECT_EQ(race.cases.back().other, 2399U);
}

TEST(Cases, OfAHostRaceHoldTheHostsAccess) {
  Program program;
  program.kernel(program.stream(), {writes(0)});
  program.host(trace::HostActionKind::Access, {reads(64)});
  program.host(trace::HostActionKind::Access, {reads(0)});
  const Case found = program.explain().findings.at(0).cases.at(0);
  EXPECT_EQ(found.operation, 0U);
  EXPECT_EQ(found.host_action, 1U);
}

TEST(Waits, DoNotBlameWorkThatEndedLongBefore) {
  Program program;
  const StreamId stream = program.stream();
  program.kernel(stream, {}, 10ms);
  program.sync();
  program.kernel(stream, {}, 1ms);
  program.host_work(3500us);
  program.kernel(stream);
  const Report report = program.explain();
  EXPECT_EQ(report.waits.at(1).cause, WaitCause::HostBlocked);
  EXPECT_EQ(report.waits.at(2).cause, WaitCause::Host);
  EXPECT_FALSE(report.waits.at(2).blocker);
}

TEST(Waits, OfTheHostNameTheLastWorkToEnd) {
  Program program;
  const std::array two{program.stream(), program.stream()};
  program.kernel(two[0], {}, 3ms);
  program.kernel(two[1], {}, 1ms);
  program.with_event(CallKind::EventRecord, two[1], 0);
  program.with_event(CallKind::EventSync, std::nullopt, 0);
  program.sync();
  program.sync();
  std::vector<std::pair<std::size_t, OperationIndex>> waits;
  for (const HostWait& wait : program.explain().host_waits)
    waits.emplace_back(trace::index(wait.call), wait.blocker);
  EXPECT_THAT(waits, testing::ElementsAre(testing::Pair(3, 1), testing::Pair(4, 0)));
}

TEST(Waits, OfThreadsFollowTheOrderInWhichTheirWorkRan) {
  Program program(false);
  for (const std::uint32_t thread : {0, 1}) {
    program.thread = trace::ThreadId{thread};
    program.kernel(Program::legacy, {}, 10ms);
    program.sync(Program::legacy);
  }
  // The second thread's kernel got in first, and each sync returned after its own thread's.
  std::swap(program.trace.operations[0].time, program.trace.operations[1].time);
  std::swap(program.trace.calls[1].time.end, program.trace.calls[3].time.end);
  const trace::Trace trace = program.finish();
  const Report report = explain(trace);
  ASSERT_EQ(report.host_waits.size(), 2U);
  for (const HostWait& wait : report.host_waits) {
    EXPECT_EQ(trace[*trace.operations[wait.blocker].call].thread, trace[wait.call].thread);
  }
}

}  // namespace
}  // namespace streams::analyze
