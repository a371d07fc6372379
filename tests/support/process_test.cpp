/// @file
/// Child processes: their output, their endings and their limits.
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "support/error.hpp"

namespace streams::support {
namespace {

using namespace std::chrono_literals;

constexpr Limits roomy{120s, 60s, 64 << 20, 1 << 20};

ProcessResult shell(const std::string& script, std::optional<Limits> limits = std::nullopt) {
  return run({{"bash", "-c", script}, Output::capture, {{"WORD", "a b"}}, "/", limits});
}

TEST(Process, ReportsOutputErrorsAndStatus) {
  const auto result = shell(R"(echo "$WORD in $PWD"; echo oops >&2; exit 3)");
  EXPECT_EQ(result.output, "a b in /\n");
  EXPECT_EQ(result.errors, "oops\n");
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.ending, Ending::exited);
}

TEST(Process, ReportsASignalAsAShellDoes) {
  const auto result = shell("kill -TERM $$");
  EXPECT_EQ(result.ending, Ending::signalled);
  EXPECT_EQ(result.status, 128 + SIGTERM);
}

TEST(Process, AMissingProgramIsNamed) {
  EXPECT_THAT([] { run({{"no-such-program"}}); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("no-such-program: No such")));
}

TEST(Process, EachLimitStopsTheChild) {
  auto brief = roomy;
  brief.wall_time = 100ms;
  EXPECT_EQ(shell("sleep 600", brief).ending, Ending::out_of_time);
  auto frugal = roomy;
  frugal.cpu_time = 1s;
  EXPECT_EQ(shell("while :; do :; done", frugal).ending, Ending::out_of_time);
  EXPECT_EQ(shell("yes", roomy).ending, Ending::too_much_output);
  EXPECT_EQ(shell("head -c 1G /dev/zero | tail", roomy).ending, Ending::out_of_memory);
}

TEST(Process, WhatTheChildLeavesRunningIsNotWaitedFor) {
  const auto result = shell("sleep 600 & echo done", roomy);
  EXPECT_TRUE(result.succeeded());
  EXPECT_EQ(result.output, "done\n");
}

}  // namespace
}  // namespace streams::support
