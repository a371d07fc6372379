/// @file
/// CUDA's ordering rules, one at a time.
#include "trace/ordering.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"

namespace streams::trace {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr StreamId legacy{0};
constexpr StreamId blocking{1};
constexpr StreamId per_thread{2};
constexpr StreamId non_blocking{3};
constexpr StreamId second_legacy{4};

MATCHER_P2(Promised, from, reason, "") {
  return arg.from == from && arg.reason == reason && arg.strength == Strength::Guaranteed;
}

MATCHER_P2(OnlySeen, from, reason, "") {
  return arg.from == from && arg.reason == reason && arg.strength == Strength::Seen;
}

class Rules : public testing::Test {
 protected:
  Rules() {
    ordering.add(Stream{legacy, {}, {}, StreamKind::Legacy});
    ordering.add(Stream{blocking, {}, {}, StreamKind::Blocking});
    ordering.add(Stream{per_thread, {}, {}, StreamKind::PerThread});
    ordering.add(Stream{non_blocking, {}, {}, StreamKind::NonBlocking});
    ordering.add(Stream{second_legacy, {}, DeviceId{1}, StreamKind::Legacy});
  }

  Call call(CallKind kind, std::optional<StreamId> stream = std::nullopt) {
    Call made{static_cast<CallId>(calls_++), kind};
    made.stream = stream;
    made.event = EventId{};
    return made;
  }

  Effect apply(CallKind kind, std::optional<StreamId> stream = std::nullopt) {
    return ordering.apply(call(kind, stream));
  }

  CallId issue(StreamId stream, CallKind kind = CallKind::Launch) {
    apply(kind, stream);
    return last();
  }

  Effect copy(bool synchronous, Transfer transfer) {
    Call made = call(CallKind::Copy, legacy);
    made.synchronous = synchronous;
    made.transfer = transfer;
    return ordering.apply(made);
  }

  [[nodiscard]] CallId last() const { return static_cast<CallId>(calls_ - 1); }

  static constexpr std::uint64_t staging_bytes = std::uint64_t{1} << 20U;
  Ordering ordering{staging_bytes};

 private:
  std::uint32_t calls_ = 0;
};

TEST_F(Rules, TheLegacyStreamWaitsForBlockingStreamsAndTheyForIt) {
  const CallId first = issue(blocking);
  const CallId second = issue(per_thread);
  const CallId apart = issue(non_blocking);
  issue(second_legacy);
  EXPECT_THAT(apply(CallKind::Launch, legacy).start_after,
              UnorderedElementsAre(Promised(first, Reason::DefaultStream),
                                   Promised(second, Reason::DefaultStream)));
  const CallId barrier = last();
  EXPECT_THAT(
      apply(CallKind::Launch, blocking).start_after,
      ElementsAre(Promised(first, Reason::StreamOrder), Promised(barrier, Reason::DefaultStream)));
  EXPECT_THAT(apply(CallKind::Launch, non_blocking).start_after,
              ElementsAre(Promised(apart, Reason::StreamOrder)));
}

TEST_F(Rules, SyncingLegacyCoversBlockingStreamsButNotTheReverse) {
  const CallId in_legacy = issue(legacy);
  EXPECT_THAT(apply(CallKind::StreamSync, blocking).return_after, IsEmpty());
  const CallId in_blocking = issue(blocking);
  issue(non_blocking);
  EXPECT_THAT(apply(CallKind::StreamSync, legacy).return_after,
              UnorderedElementsAre(Promised(in_legacy, Reason::HostSync),
                                   Promised(in_blocking, Reason::HostSync)));
}

TEST_F(Rules, AWaitBindsToTheLatestRecordAndToNothingBeforeOne) {
  EXPECT_THAT(apply(CallKind::StreamWait, per_thread).start_after, IsEmpty());
  issue(blocking, CallKind::EventRecord);
  const CallId latest = issue(blocking, CallKind::EventRecord);
  EXPECT_THAT(apply(CallKind::StreamWait, non_blocking).start_after,
              ElementsAre(Promised(latest, Reason::EventWait)));
}

TEST_F(Rules, FailedCapturedAndPreviewedCallsLeaveNoTrace) {
  Call failed = call(CallKind::Launch, blocking);
  failed.outcome = Outcome::Failed;
  Call captured = call(CallKind::Launch, blocking);
  captured.captured = true;
  EXPECT_FALSE(ordering.apply(failed).enqueues);
  EXPECT_FALSE(ordering.apply(captured).enqueues);
  EXPECT_TRUE(ordering.preview(call(CallKind::Launch, blocking)).enqueues);
  EXPECT_THAT(apply(CallKind::DeviceSync).return_after, IsEmpty());
}

TEST_F(Rules, ABlockingCopyReturnsAsItsMemoryKindsSay) {
  using M = MemoryKind;
  Effect effect = copy(true, {8, M::Pinned, M::Device});
  EXPECT_THAT(effect.return_after, ElementsAre(Promised(last(), Reason::BlockingCopy)));
  effect = copy(true, {8, M::Device, M::Pageable});
  EXPECT_THAT(effect.return_after, ElementsAre(Promised(last(), Reason::BlockingCopy)));
  const CallId earlier = last();
  EXPECT_THAT(copy(true, {8, M::Pageable, M::Device}).return_after,
              ElementsAre(Promised(earlier, Reason::BlockingCopy)));
  EXPECT_THAT(copy(true, {8, M::Device, M::Device}).return_after, IsEmpty());
  effect = copy(true, {8, M::Managed, M::Device});
  EXPECT_THAT(effect.return_after, ElementsAre(OnlySeen(last(), Reason::BlockingCopy)));
}

TEST_F(Rules, AnAsyncCopyHoldsTheHostOnlyForPageableMemory) {
  using M = MemoryKind;
  constexpr std::uint64_t staged = staging_bytes;
  EXPECT_THAT(copy(false, {2 * staged, M::Pinned, M::Device}).return_after, IsEmpty());
  EXPECT_THAT(copy(false, {staged, M::Pageable, M::Device}).return_after, IsEmpty());
  const CallId earlier = last();
  EXPECT_THAT(copy(false, {staged + 1, M::Pageable, M::Device}).return_after,
              ElementsAre(OnlySeen(earlier, Reason::PageableCopy)));
  const Effect download = copy(false, {8, M::Device, M::Pageable});
  EXPECT_THAT(download.return_after, ElementsAre(OnlySeen(last(), Reason::PageableCopy)));
}

TEST_F(Rules, AFreeIsOnlySeenToDrainAndAPooledOneDoesNot) {
  const CallId work = issue(non_blocking);
  Allocation pooled;
  pooled.pooled = true;
  ordering.add(pooled);
  Call pooled_free = call(CallKind::Free);
  pooled_free.allocation = pooled.id;
  EXPECT_THAT(ordering.apply(pooled_free).return_after, IsEmpty());
  EXPECT_THAT(apply(CallKind::Free).return_after,
              ElementsAre(OnlySeen(work, Reason::ImplicitSync)));
  EXPECT_THAT(apply(CallKind::DeviceSync).return_after,
              ElementsAre(Promised(work, Reason::HostSync)));
}

TEST_F(Rules, AFirstLaunchIsSeenToWaitForTheDevice) {
  const CallId work = issue(blocking);
  Call launch = call(CallKind::Launch, non_blocking);
  launch.loads_module = true;
  EXPECT_THAT(ordering.apply(launch).start_after, ElementsAre(OnlySeen(work, Reason::ModuleLoad)));
}

TEST_F(Rules, AnUndeclaredStreamIsRefused) {
  EXPECT_THROW(apply(CallKind::Launch, StreamId{99}), support::Error);
}

TEST_F(Rules, LaunchesOfAllVersionsOfAGraphFollowEachOther) {
  ordering.add(Graph{GraphId{1}, {}, GraphId{0}});
  const auto launch = [&](StreamId stream, GraphId graph) {
    Call made = call(CallKind::GraphLaunch, stream);
    made.graph = graph;
    return ordering.apply(made).start_after;
  };
  launch(blocking, GraphId{0});
  const CallId first = last();
  EXPECT_THAT(launch(non_blocking, GraphId{1}), ElementsAre(Promised(first, Reason::GraphOrder)));
  EXPECT_THAT(launch(per_thread, GraphId{2}), IsEmpty());
}

}  // namespace
}  // namespace streams::trace
