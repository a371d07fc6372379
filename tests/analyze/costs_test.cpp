/// @file
/// What is worth a warning, what it costs, and how reports read.
#include <gmock/gmock.h>

#include <cmath>

#include "analyze/print.hpp"
#include "profile/profile.hpp"
#include "program.hpp"

namespace streams::analyze {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::uint64_t large = 50'000'000;  // A millisecond, pinned.

double in_ms(Time time) { return std::chrono::duration<double, std::milli>(time).count(); }

/// Upload, kernel, download, each whole.
Program whole_job(bool in_default_stream, MemoryKind host, std::uint32_t blocks = 4096) {
  Program program(false);
  const StreamId own = in_default_stream ? Program::legacy : program.stream();
  program.blocks = blocks;
  program.copy(own, {large, host, MemoryKind::Device}, 0, 2 * large, in_default_stream);
  program.kernel(own, {pointer(2 * large, 3 * large)}, 10us);
  program.copy(own, {large, MemoryKind::Device, host}, 2 * large, large, in_default_stream);
  program.sync();
  return program;
}

// Each copy leaves a gap on the link, so chunks come at best to about floor + 2 sqrt(floor x gap).
TEST(Costs, ChunkingNeverBeatsTheLinksFloor) {
  const profile::Transfers& link = profile::reference().link;
  const double gap =
      std::chrono::duration<double, std::milli>(link.copy_overhead + link.copy_handover).count();
  for (const std::uint64_t duplex : {50, 40, 30, 25}) {
    Program program = whole_job(false, MemoryKind::Pinned);
    program.trace.devices.emplace_back().link = {50'000'000'000, 50'000'000'000,
                                                 duplex * 1'000'000'000};
    const Report report = program.explain();
    const Finding* finding = report.find(FindingId::SameStream);
    const double floor = 50.0 / static_cast<double>(duplex);
    const double predicted =
        in_ms(report.summary.span - (finding != nullptr ? finding->cost : Time{}));
    EXPECT_GE(predicted, floor) << duplex;
    EXPECT_LE(predicted, 1.01 * (floor + (2 * std::sqrt(floor * gap)))) << duplex;
  }
}

TEST(Costs, SmallCopiesAreNotToldToBecomeTheStripsThatTheyAre) {
  for (const auto& [name, warns] :
       {std::pair("cudaMemcpyAsync", true), std::pair("cudaMemcpy2DAsync", false)}) {
    Program program;
    const StreamId own = program.stream();
    for (std::uint64_t at = 0; at < 1U << 20U; at += 1024) {
      program.copy(own, {1024, MemoryKind::Pinned, MemoryKind::Device}, at, large + at);
      program.trace.calls.back().name = name;
    }
    EXPECT_EQ(program.explain().find(FindingId::SmallCopies) != nullptr, warns) << name;
  }
}

TEST(Costs, ACardsOnlyCopyEngineIsNotNamedAfterOneDirection) {
  for (const auto& [engines, name] : {std::pair(1U, "copy"), std::pair(2U, "download")}) {
    Program program;
    program.trace.devices.emplace_back().copy_engines = engines;
    program.copy(program.stream(), {50'000'000, MemoryKind::Device, MemoryKind::Pinned}, 1U << 30U,
                 2U << 30U);
    const Report report = program.explain();
    const Finding* finding = report.find(FindingId::LinkBound);
    ASSERT_NE(finding, nullptr);
    EXPECT_THAT(finding->message, testing::StartsWith(std::string("The ") + name + " engine"));
  }
}

TEST(Costs, ABatchSaturatesTheLinkOnlyIfItsPiecesAreLarge) {
  constexpr std::uint64_t bytes = 64U << 20U;
  constexpr std::uint64_t from = 2U << 30U;
  constexpr std::uint64_t to = 1U << 30U;
  for (const std::uint64_t piece : {bytes / 4, std::uint64_t{4096}}) {
    Program program;
    program.copy(program.stream(), {bytes, MemoryKind::Pinned, MemoryKind::Device}, from, to);
    std::vector<trace::Access> accesses;
    for (std::uint64_t at = 0; at < bytes; at += piece) {
      accesses.push_back({from + at, piece, trace::AccessMode::Read});
      accesses.push_back({to + at, piece, trace::AccessMode::Write});
    }
    program.trace.calls.back().accesses = std::move(accesses);
    EXPECT_EQ(program.explain().find(FindingId::LinkBound) != nullptr, piece > 4096) << piece;
  }
}

TEST(Costs, ChunkingIsNotAdvisedWhereItCannotHelp) {
  EXPECT_THAT(headings(whole_job(false, MemoryKind::Pinned, 1).explain()), IsEmpty());
  Program one_engine = whole_job(false, MemoryKind::Pinned);
  one_engine.trace.devices.emplace_back().copy_engines = 1;
  EXPECT_THAT(headings(one_engine.explain(), Severity::Warning), IsEmpty());
}

TEST(Costs, CausesThatPayOnlyTogetherAreOneFindingWithSteps) {
  const Report report = whole_job(true, MemoryKind::Pageable).explain();
  ASSERT_THAT(headings(report), ElementsAre("warning pageable-copy"));
  EXPECT_THAT(report.findings[0].costed_with, ElementsAre(FindingId::SameStream));
  EXPECT_THAT(report.findings[0].fix,
              testing::ContainsRegex("Step 1: Pin.*Step 2 .same-stream.*chunks"));
  EXPECT_LT(report.findings[0].cost, report.summary.span);
}

TEST(Costs, OnlyThePartOfTheProgramThatGainsIsNamed) {
  Program program;
  const StreamId own = program.stream();
  program.line = 1;
  for (std::uint64_t i = 0; i < 4; ++i) program.kernel(own, {writes(64 * i)});
  program.host_work(4ms);
  program.line = 2;
  program.sync();
  program.line = 3;
  program.kernel(own, {writes(0, 512)});
  for (std::uint64_t i = 0; i < 4; ++i) program.kernel(own, {reads(0), writes(64 * (i + 1))}, 1us);
  const trace::Trace trace = program.finish();
  const Report report = explain(trace);
  const Finding* finding = report.find(FindingId::SameStream);
  ASSERT_NE(finding, nullptr);
  for (const trace::CallId call : finding->calls)
    EXPECT_NE(location(trace, trace[call].site), "test.cu:3");
}

TEST(Costs, TheWaitsThatAnEditNeedsAreNamed) {
  Program program;
  const std::array three{program.stream(), program.stream(), program.stream()};
  program.kernel(three[0], {writes(0)}, 10us);
  program.kernel(three[1], {writes(64)});
  program.sync();
  program.kernel(three[2], {reads(0)});
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("warning host-sync"));
  EXPECT_THAT(report.findings[0].fix, HasSubstr("cudaCall (test.cu:4) for cudaCall (test.cu:1)"));
}

TEST(Costs, AFreeAfterADeviceSyncIsNotBlamedForTheWait) {
  Program program;
  for (std::uint64_t i = 0; i < 4; ++i) {
    program.kernel(program.stream(), {writes(64 * i)});
    program.sync();
    program.make(program.draft(CallKind::Free));
  }
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("warning host-sync"));
  EXPECT_THAT(report.findings[0].costed_with, ElementsAre(FindingId::ImplicitSync));
}

TEST(Costs, AGpuThatIsAlwaysBusyIsNotSaidToIdle) {
  Program program;
  for (int i = 0; i < 8; ++i) {
    program.kernel(program.stream(), {}, 2ms);
    program.host_work(1ms);
  }
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("warning launch-bound"));
  EXPECT_THAT(report.findings[0].message, testing::StartsWith("Work that could overlap"));
}

TEST(Costs, TheFixedRunIsPredicted) {
  const trace::Trace trace = whole_job(false, MemoryKind::Pinned).finish();
  const Report report = explain(trace);
  const std::optional<trace::Trace> fixed = predict_fixed(trace);
  ASSERT_TRUE(fixed);
  const Summary after = explain(*fixed).summary;
  EXPECT_GT(after.streams, 1U);
  EXPECT_NEAR(in_ms(report.summary.span - after.span), in_ms(report.findings.at(0).cost), 0.02);
  EXPECT_FALSE(predict_fixed(whole_job(false, MemoryKind::Pinned, 1).finish()));
}

TEST(Costs, AWarningNeedsFivePercentOfTheBusyTime) {
  for (const Time second : {4ms, 6ms}) {
    Program program;
    program.kernel(program.stream(), {}, 100ms - second);
    program.sync();
    program.kernel(program.stream(), {}, second);
    EXPECT_EQ(headings(program.explain()),
              std::vector<std::string>(second > 5ms ? 1 : 0, "warning host-sync"));
  }
}

TEST(Costs, SetUpAndTearDownAreNoFault) {
  Program program;
  const trace::Transfer upload{large, MemoryKind::Pageable, MemoryKind::Device};
  for (std::uint64_t i = 0; i < 4; ++i) {
    program.host_work(20ms);
    program.copy(Program::legacy, upload, 0, (i + 1) * large, true);
  }
  program.kernel(Program::legacy, {writes(large, 4 * large)}, 20ms);
  program.sync();
  for (std::uint64_t i = 0; i < 4; ++i) {
    program.host_work(20ms);
    program.copy(Program::legacy, {large, upload.to, upload.from}, (i + 1) * large, 0, true);
    program.make(program.draft(CallKind::Free));
  }
  EXPECT_THAT(headings(program.explain()), ElementsAre("note pageable-copy"));
}

TEST(Costs, SetUpBetweenLaunchesIsNotCuredByAGraph) {
  Program program;
  for (int i = 0; i < 50; ++i) {
    program.make(program.draft(CallKind::Other));
    program.trace.calls.back().name = "cudaStreamCreate";
    program.trace.calls.back().time.end += 20us;
    program.host_work(20us);
    program.kernel(program.stream(), {}, 5us);
  }
  program.sync();
  const Report report = program.explain();
  const Finding* finding = report.find(FindingId::LaunchBound);
  ASSERT_NE(finding, nullptr);
  EXPECT_THAT(finding->message, HasSubstr("in cudaStreamCreate"));
  EXPECT_THAT(finding->fix, HasSubstr("out of the launch loop"));
}

TEST(Costs, ARarePauseIsSetUpHoweverManyCallsItHolds) {
  for (const int pauses : {2, 5}) {
    Program program(false);
    const StreamId own = program.stream();
    for (int i = 0; i < 10; ++i) {
      for (int call = 0; i > 0 && i <= pauses && call < 20; ++call) {
        program.host_work(5ms);
        program.make(program.draft(CallKind::Other));
      }
      program.kernel(own, {writes(0)}, 100us);
    }
    EXPECT_EQ(program.explain().find(FindingId::LaunchBound) != nullptr, pauses > 2);
  }
}

TEST(Costs, AShortJobOnAGpuIsBlamedForLostOverlapButNotForTheHostsTime) {
  for (const bool independent : {true, false}) {
    Program program(false);
    for (std::uint64_t i = 0; i < 4; ++i) {
      program.kernel(program.stream(), {writes(independent ? 64 * i : 0)}, 200us);
      program.sync();
      program.host_work(50us);
    }
    EXPECT_EQ(headings(program.explain()),
              std::vector<std::string>(independent ? 1 : 0, "warning host-sync"));
  }
}

TEST(Costs, AWaitComesBeforeTheHostWorkThatItKeepsFromOverlapping) {
  for (const auto& [simulated, step] : {std::pair(true, 0), {true, 64}, {false, 0}, {false, 64}}) {
    for (const Time host : {2ms, 3ms, 6ms}) {
      Program program(simulated);
      const StreamId own = program.stream();
      for (std::uint64_t i = 0; i < 12; ++i) {
        program.host_work(host);
        program.line = 1;
        program.kernel(own, {writes(step * i)}, 2ms);
        program.line = 2;
        program.copy(own, {8, MemoryKind::Device, MemoryKind::Pageable}, step * i,
                     large + (64 * i));
      }
      program.sync();
      EXPECT_EQ(headings(program.explain()).at(0), "warning pageable-copy")
          << to_text(program.finish(), program.explain(), {});
    }
  }
}

TEST(Costs, ThreadsMayEnterAStreamInAnyOrder) {
  Program program(false);
  for (std::uint32_t i = 0; i < 4; ++i) {
    program.thread = trace::ThreadId{i};
    program.kernel(Program::legacy, {}, 10ms);
  }
  std::vector<trace::Operation>& kernels = program.trace.operations;
  std::swap(kernels[0].time, kernels[3].time);
  std::swap(kernels[1].time, kernels[2].time);
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("warning default-stream"));
  EXPECT_NEAR(in_ms(report.findings[0].cost), 30, 0.1);
}

TEST(Costs, ASyncIsNeededIfTheHostUsesTheResult) {
  for (const bool simulated : {true, false}) {
    Program program(simulated);
    for (std::uint64_t i = 0; i < 4; ++i) {
      const StreamId own = program.stream();
      program.kernel(own, {writes(64 * i)});
      program.copy(own, {8, MemoryKind::Device, MemoryKind::Pinned}, 64 * i, large + (64 * i));
      program.sync(own);
      if (simulated) program.host(trace::HostActionKind::Access, {reads(large + (64 * i))});
    }
    EXPECT_THAT(headings(program.explain()), IsEmpty());
  }
}

TEST(Costs, AFirstLaunchMayWaitForItsOwnUpload) {
  for (const bool own_stream : {true, false}) {
    Program program;
    const StreamId first = program.stream();
    program.copy(first, {large, MemoryKind::Pinned, MemoryKind::Device}, 0, large);
    trace::Call launch = program.draft(CallKind::Launch, own_stream ? first : program.stream());
    launch.loads_module = true;
    program.make(launch, 10us);
    program.kernel(program.stream());
    EXPECT_EQ(program.explain().find(FindingId::LazyLoad) == nullptr, own_stream);
  }
}

TEST(Costs, ALongRunIsCostedOnASample) {
  Program program;
  const std::array two{program.stream(), program.stream()};
  program.line = 1;
  constexpr int rounds = 20'000;
  for (int i = 0; i < rounds; ++i) {
    program.kernel(two[0], {writes(0)});
    program.kernel(Program::legacy, {writes(64)}, 1us);
    program.sync(two[0]);
    program.kernel(two[1], {writes(128)});
    program.sync();
  }
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("warning host-sync"));
  EXPECT_NEAR(in_ms(report.findings[0].cost), rounds, 0.05 * rounds);
}

TEST(Reports, FollowTheCriticalPathThroughEventsAndTheHost) {
  Program program;
  const std::array three{program.stream(), program.stream(), program.stream()};
  program.kernel(three[0], {}, 3ms);
  program.kernel(three[2], {}, 1ms);
  program.with_event(CallKind::EventRecord, three[0], 0);
  program.with_event(CallKind::StreamWait, three[1], 0);
  program.kernel(three[1], {}, 2ms);
  program.sync();
  program.kernel(three[2], {}, 1ms);
  const Report report = program.explain();
  EXPECT_THAT(report.critical_path, ElementsAre(0, 2, 3));
  EXPECT_EQ(report.waits.at(2).cause, WaitCause::EventWait);
  EXPECT_EQ(report.waits.at(3).cause, WaitCause::HostBlocked);
  EXPECT_EQ(report.waits.at(3).blocker, 2U);
  EXPECT_NEAR(in_ms(report.summary.span), 6, 0.02);
  EXPECT_NEAR(report.summary.overlap(), 7.0 / 6, 0.01);
  EXPECT_EQ(report.summary.lower_bound, 3ms);
}

TEST(Reports, OfAWindowLeaveTheRestOut) {
  Program program;
  for (int i = 0; i < 2; ++i) program.kernel(program.stream(), {writes(0)});
  program.sync();
  program.kernel(program.stream());
  const trace::Trace trace = program.finish();
  const Report report = explain(trace, trace::Window{{trace.calls.back().time.start, 1s}});
  EXPECT_EQ(report.summary.operations, 1U);
  EXPECT_THAT(headings(report), IsEmpty());
}

TEST(Reports, KeepNamesAsTextAndSayWhatIsMissing) {
  Program program;
  program.kernel_name = "evil\x1b[2J\"{}";
  program.trace.gaps.push_back({trace::GapKind::DroppedRecords, "3 records were dropped"});
  for (int i = 0; i < 2; ++i) program.kernel(program.stream(), {writes(0)});
  const Report report = program.explain();
  const std::string text = to_text(program.finish(), report, {60, false});
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, HasSubstr("simulated, profile test"));
  EXPECT_THAT(text, HasSubstr("Incomplete: 3 records were dropped"));
  const std::string json = to_json(program.finish(), report);
  EXPECT_THAT(json, HasSubstr(R"(evil\u001b[2J\"{})"));
  EXPECT_THAT(json, HasSubstr(R"("complete":false)"));
}

TEST(Reports, OfAnEmptyTraceSaySo) {
  EXPECT_THAT(to_text({}, explain({})), HasSubstr("No work ran"));
}

}  // namespace
}  // namespace streams::analyze
