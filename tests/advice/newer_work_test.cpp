/// @file
/// The analysis of programmatic launches, green contexts, batches and waits for values.
#include <gmock/gmock.h>

#include "exact_replay.hpp"
#include "traced_run.hpp"

namespace streams::analyze {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

trace::Trace run_newer(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), NEWER_WORK);
  return tests::traced_run(arguments);
}

/// The messages of a run's errors, and what it leaves unchecked beyond the usual.
std::vector<std::string> doubts_of(const std::vector<std::string>& arguments) {
  const trace::Trace trace = run_newer(arguments);
  EXPECT_TRUE(trace.complete());
  const Report report = explain(trace);
  std::vector<std::string> doubts;
  for (const std::string& line : report.unchecked) {
    if (line.find("races between the threads of one kernel") == std::string::npos)
      doubts.push_back(line);
  }
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::Error) doubts.push_back(finding.message);
  }
  return doubts;
}

TEST(NewerWork, ReplaysToTheNanosecond) {
  for (unsigned seed = 0; seed < 30; ++seed)
    expect_exact_replay(run_newer({"random", std::to_string(seed)}), seed);
}

TEST(NewerWork, ADependentKernelRacesUntilItsSync) {
  const auto is_early = ElementsAre(HasSubstr("cudaGridDependencySynchronize"));
  EXPECT_THAT(doubts_of({"chain", "TPW", "PSRW"}), IsEmpty());
  EXPECT_THAT(doubts_of({"chain", "TPW", "sRW"}), IsEmpty());
  EXPECT_THAT(doubts_of({"chain", "TPW", "RSW"}), is_early);
  EXPECT_THAT(doubts_of({"chain", "PW", "RW"}), is_early);
  EXPECT_THAT(doubts_of({"chain", "graph", "TPW", "PSRW"}), IsEmpty());
  EXPECT_THAT(doubts_of({"chain", "graph", "TPW", "RSW"}), is_early);
}

TEST(NewerWork, AKernelThatTriggersBeforeItsSyncLetsTheNextOvertakeTwo) {
  EXPECT_THAT(doubts_of({"chain", "TPW", "STP", "RSW"}), IsEmpty());
  EXPECT_THAT(doubts_of({"chain", "TPW", "TSP", "RSW"}), testing::SizeIs(1));
}

TEST(NewerWork, AWaitForAValueOrdersWhatCameBeforeItsWrite) {
  EXPECT_THAT(doubts_of({"hand_over", "write"}), IsEmpty());
  EXPECT_THAT(doubts_of({"hand_over", "memset"}), IsEmpty());
  EXPECT_THAT(doubts_of({"hand_over", "too_soon"}), ElementsAre(HasSubstr("Nothing orders them")));
}

TEST(NewerWork, AWaitForAValueFollowsItsWriteInTheCriticalPathAndInAReplay) {
  const trace::Trace trace = run_newer({"hand_over", "write"});
  const Report report = explain(trace);
  const Wait& last = report.waits.back();
  EXPECT_EQ(last.cause, WaitCause::Value);
  EXPECT_EQ(label(trace.operations.at(last.blocker.value())), "write of a value");

  const Analysis analysis(trace, std::nullopt);
  const Script script = scripts_of(analysis).at(0);
  WorkList list = script.read(script.calls);
  const Time before = replay(list).end;
  const auto producer = std::find_if(list.steps.rbegin(), list.steps.rend(), [](const Step& step) {
    return step.call.kind == CallKind::Launch;
  });
  producer->tasks.at(0).blocks.at(0).cost.wait += Time(1'000'000);
  EXPECT_EQ(replay(list).end - before, Time(1'000'000));
}

}  // namespace
}  // namespace streams::analyze
