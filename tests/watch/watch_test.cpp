/// @file
/// `streamscope check -- PROGRAM`, with the real watcher on the mock. The pages are really
/// protected.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include "support/files.hpp"
#include "support/process.hpp"

namespace streams::record::watch {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

support::ProcessResult streamscope(std::vector<std::string> arguments,
                                   const std::string& failure = "") {
  arguments.insert(arguments.begin(), support::install_root() / "bin/streamscope");
  return support::run({arguments,
                       support::Output::capture_merged,
                       {{"LD_LIBRARY_PATH", support::install_root() / "test-lib/mock-sanitizer"},
                        {"MOCK_SANITIZER", failure},
                        {"COLUMNS", "1000"}}});
}

std::string scenarios() { return support::install_root() / "test-bin/watch_scenarios"; }

support::ProcessResult check(const std::string& scenario, const std::string& version,
                             const std::string& failure = "") {
  return streamscope({"check", "--", scenarios(), scenario, version}, failure);
}

void expect_pair(const std::string& scenario, const std::string& finding) {
  SCOPED_TRACE(scenario);
  const support::ProcessResult faulty = check(scenario, "faulty");
  EXPECT_EQ(faulty.status, 1) << faulty.output;
  EXPECT_THAT(faulty.output, ContainsRegex("error: " + finding));
  EXPECT_THAT(faulty.output, Not(HasSubstr("disturbed")));
  const support::ProcessResult fixed = check(scenario, "fixed");
  EXPECT_EQ(fixed.status, 0) << fixed.output;
  EXPECT_THAT(fixed.output, HasSubstr("0 errors, 0 warnings, 0 notes."));
}

TEST(Watching, JudgesKernelsByTheirBytes) {
  expect_pair("interleaved", "race.*the same 4 bytes");
  expect_pair("atomics", "race.*atomically updates");
  expect_pair("never_written", "unwritten-read");
  expect_pair("overrun", "api-error.*4 bytes past the end of a buffer of 40 bytes");
}

TEST(Watching, SeesTheHostsAccessesAndTheirLines) {
  expect_pair("early_read", "host-race.*The host .scenarios.cpp:[0-9]+.* reads");
  expect_pair("neighbour_in_page", "host-race");
  expect_pair("wide_store", "host-race");
  expect_pair("large_refill", "host-race");
}

TEST(Watching, SeesManagedMemoryOrSaysThatItCannot) {
  if (pkey_alloc(0, 0) >= 0) return expect_pair("managed", "host-race");
  const support::ProcessResult result = check("managed", "fixed");
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.output, HasSubstr("protection keys"));
}

TEST(Watching, TakesPollingForAWait) { expect_pair("flag", "host-race"); }

TEST(Watching, FollowsHostFunctionsAndThreads) {
  expect_pair("host_function", "race");
  expect_pair("filled_source", "host-race.*read at the call");
  expect_pair("two_threads", "race.*Two threads issue them");
}

TEST(Watching, KeepsSystemCallsAndSignalsWorking) {
  expect_pair("system_calls", "host-race");
  expect_pair("own_handlers", "host-race");
  expect_pair("blocked_signals", "host-race");
}

TEST(Watching, FindsTheRaceBeforeACrash) {
  expect_pair("crash", "race");
  EXPECT_THAT(check("crash", "faulty").output, HasSubstr("ended by signal 11"));
}

TEST(Watching, PassesNothingThatItDidNotCheck) {
  const support::ProcessResult overflowed = check("too_large", "faulty");
  EXPECT_EQ(overflowed.status, 4);
  EXPECT_THAT(overflowed.output, ContainsRegex("Incomplete: the bytes of .* were not all seen"));
  EXPECT_EQ(check("interleaved", "fixed", "cannot-patch").status, 4);
  EXPECT_EQ(streamscope({"check", "--", "true"}).status, 4);
  EXPECT_EQ(streamscope({"check", "--", "false"}).status, 1);
}

TEST(Watching, NeedsNoBytesOfKernelsThatCannotRace) {
  const support::ProcessResult result = check("too_large", "fixed");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, HasSubstr("they cannot race"));
}

TEST(Watching, PausesDuringALongStreakInOneStream) {
  expect_pair("race_after_streak", "race");
  EXPECT_EQ(check("work_beside_streak", "faulty").status, 4);
  const support::ProcessResult awaited = check("work_beside_streak", "fixed");
  EXPECT_EQ(awaited.status, 0);
  EXPECT_THAT(awaited.output, HasSubstr("were not all seen"));
}

TEST(Watching, PausesBesideWhatNoKernelUses) {
  for (const std::string scenario : {"flag_in_streak", "clearing_beside_streak"}) {
    const support::ProcessResult unused = check(scenario, "fixed");
    EXPECT_EQ(unused.status, 0) << scenario;
    EXPECT_THAT(unused.output, HasSubstr("were not all seen"));
    const support::ProcessResult doubtful = check(scenario, "faulty");
    EXPECT_EQ(doubtful.status, 4) << scenario;
    EXPECT_THAT(doubtful.output, ContainsRegex("orders one of them with .*(host|cuMemset)"));
  }
  expect_pair("used_flag_in_streak", "host-race");
}

TEST(Watching, ConvictsNoKernelsThatMaySignalEachOther) {
  expect_pair("signal_by_load", "race");
  const support::ProcessResult result = check("signal_by_update", "fixed");
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.output, HasSubstr("They also share a flag or a counter"));
}

TEST(Watching, SaysInOneLineThatACardIsRefused) {
  const support::ProcessResult result = check("interleaved", "fixed", "refuses");
  EXPECT_EQ(result.status, 77);
  EXPECT_THAT(result.output,
              ::testing::MatchesRegex("[^\n]*cannot be watched on this GPU[^\n]*\n"));
}

TEST(Watching, KeepsATraceThatGetsTheSameVerdict) {
  const support::TemporaryFolder folder;
  const std::string path = folder.path() / "watched trace.json";
  for (const std::string version : {"faulty", "fixed"}) {
    const support::ProcessResult live =
        streamscope({"check", "-o", path, "--", scenarios(), "interleaved", version});
    const support::ProcessResult stored = streamscope({"check", path});
    EXPECT_EQ(stored.status, live.status);
    EXPECT_EQ(stored.output, live.output);
  }
  EXPECT_EQ(streamscope({"check", "--speed-only", path}).status, 4);
  EXPECT_EQ(streamscope({"check", path, "--", "true"}).status, 2);
}

}  // namespace
}  // namespace streams::record::watch
