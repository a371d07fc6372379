/// @file
/// Races and timing mistakes, above all on traces like the recorder's, which know less.
#include <gmock/gmock.h>

#include "program.hpp"

namespace streams::analyze {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr bool recorded = false;
constexpr std::uint64_t buffer = 0x10000;
constexpr std::uint64_t buffer_end = 0x20000;
constexpr std::uint64_t host_buffer = 0x90000;
constexpr trace::Transfer small_upload{256, MemoryKind::Pinned, MemoryKind::Device};

TEST(GpuRaces, TwoKernelsWithOnePointerAreOnlySuspected) {
  Program program(recorded);
  for (int i = 0; i < 2; ++i) program.kernel(program.stream(), {pointer(buffer, buffer_end)});
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("note race"));
  EXPECT_FALSE(report.findings[0].verified);
  EXPECT_THAT(report.findings[0].message, HasSubstr("streamscope sim"));
  EXPECT_THAT(report.unchecked, Not(IsEmpty()));
}

TEST(GpuRaces, ChunksByPointerOrByOffsetAreNotEvenSuspected) {
  for (const bool by_offset : {false, true}) {
    Program program(recorded);
    for (std::uint32_t i = 0; i < 4; ++i) {
      const StreamId own = program.stream();
      program.copy(own, small_upload, host_buffer + (256 * i), buffer + (256 * i));
      program.kernel(own, {pointer(buffer + (by_offset ? 0 : 256 * i), buffer_end)}, 1ms,
                     by_offset ? i : 0);
    }
    EXPECT_THAT(headings(program.explain()), IsEmpty());
  }
}

TEST(GpuRaces, AKernelInBetweenDoesNotHideTwoCopiesThatRace) {
  Program program(recorded);
  const StreamId first = program.stream();
  program.copy(first, small_upload, host_buffer, buffer);
  program.kernel(first, {pointer(buffer, buffer_end)});
  program.copy(program.stream(), small_upload, host_buffer, buffer);
  EXPECT_THAT(headings(program.explain()), ElementsAre("error race", "note race"));
}

TEST(GpuRaces, ThreadsAreTakenToBeOrderedAsTheyRan) {
  for (const bool synced : {false, true}) {
    Program program(recorded);
    const StreamId first = program.stream();
    program.copy(first, small_upload, host_buffer, buffer);
    if (synced) program.sync(first);
    program.make(program.draft(CallKind::Other));
    program.thread = trace::ThreadId{1};
    program.copy(program.stream(), small_upload, host_buffer, buffer);
    EXPECT_EQ(headings(program.explain()), std::vector<std::string>(synced ? 0 : 1, "note race"));
  }
}

TEST(Races, RepeatsFoldAndNameBothPlaces) {
  Program program;
  const std::array two{program.stream(), program.stream()};
  for (std::size_t i = 0; i < 10; ++i) {
    program.line = 10 + (i % 2);
    program.kernel(two.at(i % 2), {writes(buffer)});
  }
  const Report report = program.explain();
  ASSERT_THAT(headings(report), ElementsAre("error race"));
  EXPECT_EQ(report.findings[0].count, 9U);
  EXPECT_THAT(report.findings[0].message, HasSubstr("work in stream 1 (test.cu:10)"));
  EXPECT_THAT(report.findings[0].message, HasSubstr("work in stream 2 (test.cu:11)"));
}

TEST(Races, ManyReadersInOtherStreamsDoNotCrowdOutTheOneThatRaces) {
  Program program;
  const StreamId busy = program.stream();
  program.kernel(program.stream(), {reads(buffer)});
  for (int i = 0; i < 200; ++i) program.kernel(busy, {reads(buffer)});
  program.kernel(busy, {writes(buffer)});
  EXPECT_THAT(headings(program.explain(), Severity::Error), ElementsAre("error race"));
}

TEST(Races, AReusedAddressIsANewAllocationButAFreedOneIsGone) {
  for (const bool allocated_again : {false, true}) {
    Program program;
    const std::array two{program.stream(), program.stream()};
    const auto pool_call = [&](CallKind kind, StreamId in, std::uint32_t generation) {
      trace::Call call = program.draft(kind, in);
      call.allocation = trace::AllocationId{generation};
      program.trace.allocations.push_back(
          {*call.allocation, {}, buffer, 64, MemoryKind::Device, true});
      program.make(call);
    };
    pool_call(CallKind::AllocateAsync, two[0], 0);
    pool_call(CallKind::FreeAsync, two[0], 0);
    if (allocated_again) pool_call(CallKind::AllocateAsync, two[1], 1);
    program.kernel(two.at(allocated_again ? 1 : 0), {writes(buffer)});
    EXPECT_EQ(headings(program.explain()),
              std::vector<std::string>(allocated_again ? 0 : 1, "error stale-pointer"));
  }
}

TEST(Races, FreeingABufferInUseIsANoteSinceTheFreeIsSeenToWait) {
  Program program;
  program.trace.allocations.push_back({{}, {}, buffer, 64});
  program.kernel(program.stream(), {writes(buffer)});
  trace::Call free = program.draft(CallKind::Free);
  free.allocation = trace::AllocationId{};
  program.make(free);
  EXPECT_THAT(headings(program.explain()), ElementsAre("note host-race"));
}

TEST(Races, OfTheHostGetTheirFixInPyTorchsWordsOnlyThere) {
  for (const bool is_pytorch : {false, true}) {
    Program program;
    program.copy(program.stream(), {256, MemoryKind::Pinned, MemoryKind::Device}, host_buffer,
                 buffer);
    program.host(trace::HostActionKind::Access, {writes(host_buffer)});
    program.trace.origin.simulated = false;
    if (is_pytorch) program.trace.sites.back().operator_name = "aten::to";
    const Report report = program.explain();
    ASSERT_THAT(headings(report), ElementsAre("error host-race"));
    EXPECT_THAT(report.findings[0].fix,
                testing::HasSubstr(is_pytorch ? "torch.cuda.Event" : "cudaEventSynchronize"));
  }
}

TEST(Races, APageableSourceIsFreeAtOnceAndAPageableDownloadIsSeenToBeDone) {
  Program program;
  const StreamId own = program.stream();
  program.copy(own, {256, MemoryKind::Pageable, MemoryKind::Device}, host_buffer, buffer);
  program.host(trace::HostActionKind::Access, {writes(host_buffer)});
  program.copy(own, {256, MemoryKind::Device, MemoryKind::Pageable}, buffer, host_buffer);
  EXPECT_THAT(headings(program.explain()), IsEmpty());
  program.host(trace::HostActionKind::Access, {reads(host_buffer)});
  EXPECT_THAT(headings(program.explain()), ElementsAre("note host-race"));
}

TEST(Races, OpeningAGateIsNoRaceAndNoSyncEither) {
  Program program;
  Access flag = reads(host_buffer);
  flag.synchronizing = true;
  program.kernel(program.stream(), {flag, writes(buffer)});
  flag.mode = AccessMode::Write;
  program.host(trace::HostActionKind::Access, {flag});
  EXPECT_THAT(headings(program.explain()), IsEmpty());
  program.host(trace::HostActionKind::Access, {reads(buffer)});
  EXPECT_THAT(headings(program.explain()), ElementsAre("error host-race"));
}

TEST(Races, OrderedFollowsEventsButNotTimestamps) {
  Program program;
  const std::array three{program.stream(), program.stream(), program.stream()};
  program.kernel(three[0]);
  program.with_event(CallKind::EventRecord, three[0], 0);
  program.with_event(CallKind::StreamWait, three[1], 0);
  program.kernel(three[1]);
  program.host_work(10ms);
  program.kernel(three[2]);
  const trace::Trace trace = program.finish();
  EXPECT_TRUE(ordered(trace, 0, 1));
  EXPECT_FALSE(ordered(trace, 1, 0));
  EXPECT_FALSE(ordered(trace, 0, 2));
}

TEST(Stopwatches, EachStreamMayHaveItsOwn) {
  Program program;
  const std::array two{program.stream(), program.stream()};
  for (std::uint32_t i = 0; i < 2; ++i) program.with_event(CallKind::EventRecord, two.at(i), i);
  for (std::uint32_t i = 0; i < 2; ++i) program.kernel(two.at(i));
  for (std::uint32_t i = 0; i < 2; ++i) program.with_event(CallKind::EventRecord, two.at(i), 2 + i);
  program.sync();
  program.with_event(CallKind::ElapsedTime, {}, 0, 2);
  EXPECT_THAT(headings(program.explain()), ElementsAre("warning bad-timing"));
  program.with_event(CallKind::ElapsedTime, {}, 1, 3);
  EXPECT_THAT(headings(program.explain()), IsEmpty());
}

TEST(Stopwatches, AStartEventIsAtFaultOnlyIfItWasHeldUp) {
  for (const bool held_up : {false, true}) {
    Program program;
    if (held_up) program.kernel(Program::legacy);
    program.with_event(CallKind::EventRecord, Program::legacy, 0);
    program.kernel(program.stream());
    program.sync();
    program.with_event(CallKind::EventRecord, Program::legacy, 1);
    program.with_event(CallKind::ElapsedTime, {}, 0, 1);
    EXPECT_EQ(headings(program.explain()),
              std::vector<std::string>(held_up ? 1 : 0, "warning bad-timing"));
  }
}

TEST(Stopwatches, AStartEventInAnotherStreamLetsEarlierWorkIn) {
  for (const bool same_stream : {false, true}) {
    Program program;
    const StreamId own = program.stream();
    program.kernel(own);
    program.with_event(CallKind::EventRecord, same_stream ? own : Program::legacy, 0);
    program.kernel(own);
    program.with_event(CallKind::EventRecord, own, 1);
    program.sync();
    program.with_event(CallKind::ElapsedTime, {}, 0, 1);
    EXPECT_EQ(program.explain().find(FindingId::BadTiming) == nullptr, same_stream);
  }
}

TEST(BadCalls, ProbesAndNotReadyAreNoErrors) {
  Program program(recorded);
  for (const auto outcome :
       {trace::Outcome::Probe, trace::Outcome::NotReady, trace::Outcome::Failed}) {
    EXPECT_THAT(headings(program.explain()), IsEmpty());
    trace::Call call = program.draft(CallKind::Other);
    call.outcome = outcome;
    program.make(call);
  }
  EXPECT_THAT(headings(program.explain()), Contains("error api-error"));
}

}  // namespace
}  // namespace streams::analyze
