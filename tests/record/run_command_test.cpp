/// @file
/// What `streamscope run` says when a recording is incomplete or impossible.
#include <csignal>

#include "recorded.hpp"

namespace streams::record::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Gaps, DroppedRecordsAreCounted) {
  EXPECT_THAT(Recorded("dropped").gaps(), AllOf(HasSubstr("CUPTI dropped 2 activity records"),
                                                HasSubstr("no times for 2 operations")));
}

TEST(Gaps, AFullJournalCostsRecordsAndNotTheProgram) {
  const Recorded run("no-room");
  EXPECT_EQ(run.result.status, 0);
  EXPECT_THAT(run.gaps(), AllOf(HasSubstr("the recorder lost"), Not(HasSubstr("killed"))));
  EXPECT_GT(run.calls(trace::CallKind::Launch).size(), 1000U);
}

TEST(Gaps, WorkInFlightAtExitHasNoTimes) {
  const Recorded run("polling");
  EXPECT_THAT(run.gaps(), HasSubstr("no times for 1 operation:"));
  EXPECT_TRUE(run.trace.operations.empty());
}

TEST(Gaps, OrderingThatIsNotModelledIsNamed) {
  EXPECT_THAT(Recorded("unmodelled").gaps(),
              AllOf(HasSubstr("cuStreamWaitValue32"), HasSubstr("cudaEventSynchronize"),
                    HasSubstr("a launch itself signals")));
}

TEST(Gaps, PassiveRecordingAsksTheDriverNothing) {
  const Recorded run("pipeline", {}, "--passive");
  EXPECT_EQ(run.result.output, "the driver was asked 0 time(s)\n");
  EXPECT_EQ(run.gaps(), "kernels' arguments could not be read\n");
  EXPECT_EQ(run.trace.operations.size(), 6U);
}

TEST(Endings, ACrashKeepsFinishedWork) {
  const Recorded run("crash");
  EXPECT_EQ(run.result.status, 128 + SIGSEGV);
  EXPECT_THAT(run.result.errors, HasSubstr("the trace holds what happened until then"));
  EXPECT_THAT(run.gaps(), HasSubstr("signal 11"));
  EXPECT_EQ(run.trace.operations.size(), 6U);
}

TEST(Endings, AKillKeepsEveryCall) {
  const Recorded run("killed");
  EXPECT_EQ(run.result.status, 128 + SIGKILL);
  EXPECT_THAT(run.gaps(), HasSubstr("was killed"));
  EXPECT_EQ(run.calls(trace::CallKind::Copy).size(), 4U);
  EXPECT_EQ(run.calls(trace::CallKind::DeviceSync).size(), 1U);
}

TEST(Endings, InterruptingStreamscopeEndsTheProgramAndKeepsItsTrace) {
  const Recorded run("interrupt-parent");
  EXPECT_EQ(run.result.status, 128 + SIGTERM);
  EXPECT_EQ(run.trace.operations.size(), 6U);
}

TEST(Endings, TheProgramsOwnHandlerAndStatusStay) {
  const Recorded run("own-handler");
  EXPECT_EQ(run.result.status, 7);
  EXPECT_EQ(run.gaps(), "");
}

TEST(Run, ExplainsOnStandardError) {
  const auto racy = streamscope({"run", "--", scenarios(), "race"});
  EXPECT_EQ(racy.status, 0);
  EXPECT_EQ(racy.output, "");
  EXPECT_THAT(racy.errors,
              AllOf(HasSubstr("error"), HasSubstr("race"), HasSubstr("scenarios.cpp:")));
}

TEST(Run, ChunksOfOneAllocationGetNoErrorButAreNotPassedAsChecked) {
  const support::TemporaryFolder folder;
  const std::string path = folder.path() / "new folder/trace.json";
  streamscope({"run", "-o", path, "--", scenarios(), "pipeline"});
  const auto check = streamscope({"check", path});
  EXPECT_EQ(check.status, 4) << check.output << check.errors;
  EXPECT_THAT(check.output, AllOf(HasSubstr("\n0 errors"), testing::Not(HasSubstr("ncomplete"))));
  EXPECT_THAT(check.errors, HasSubstr("races were not checked"));
}

TEST(Run, SaysWhenAProgramNeverTouchesCuda) {
  const auto result = streamscope({"run", "--", "sh", "-c", "echo hello; exit 3"});
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.output, "hello\n");
  EXPECT_THAT(result.errors, HasSubstr("sh made no CUDA call"));
}

TEST(Run, RunsTheProgramAndFailsIfCuptiRefuses) {
  for (const auto& [mode, cause] :
       {std::pair("busy", "another profiler"), std::pair("denied", "only administrators"),
        std::pair("no-driver", "CUPTI_ERROR_NOT_INITIALIZED")}) {
    const auto result = streamscope({"run", "--", scenarios(), "pipeline"}, {{"MOCK_CUPTI", mode}});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("the driver was asked"));
    EXPECT_THAT(result.errors, AllOf(HasSubstr(cause), Not(HasSubstr("made no CUDA call"))));
  }
}

TEST(Run, RefusesBeforeStartingWhatItCannotRecord) {
  const auto expect_refusal = [](const Environment& environment, const char* cause) {
    const auto result = streamscope({"run", "--", "echo", "started"}, environment);
    EXPECT_EQ(result.status, 77);
    EXPECT_EQ(result.output, "");
    EXPECT_THAT(result.errors, HasSubstr(cause));
  };
  expect_refusal({{"CUDA_INJECTION64_PATH", "other.so"}}, "another profiler is attached");
  for (const auto& [library, cause] : {std::pair("libcuda.so.1", "no NVIDIA driver"),
                                       std::pair(CUPTI_FILE, "CUPTI cannot be loaded")}) {
    const support::TemporaryFolder broken;
    support::write_file(broken.path() / library, "");
    expect_refusal({{"LD_LIBRARY_PATH", broken.path().string() + ":" + mock_folder()}}, cause);
  }
}

TEST(Run, RejectsBadArgumentsAtOnce) {
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "file", "");
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"run"},
           {"run", "--", "no-such-program"},
           {"run", "-o", folder.path(), "--", "echo", "started"},
           {"run", "-o", folder.path() / "file/trace.json", "--", "echo", "started"}}) {
    const auto result = streamscope(arguments);
    EXPECT_EQ(result.status, 2) << result.errors;
    EXPECT_EQ(result.output, "");
  }
}

}  // namespace
}  // namespace streams::record::testing
