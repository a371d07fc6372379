/// @file
/// The reader, the pictures and the analysis, on traces that were recorded on a GPU.
#include <gmock/gmock.h>

#include "analyze/explain.hpp"
#include "render/svg.hpp"
#include "render/terminal.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"
#include "trace/writer.hpp"

namespace streams {
namespace {

using analyze::FindingId;
using analyze::Report;
using analyze::Severity;
using testing::ContainsRegex;
using testing::HasSubstr;

std::string path_of(const std::string& name) { return STREAMS_TEST_FOLDER "/" + name + ".json"; }

trace::Trace recorded(const std::string& name) { return trace::read_trace(path_of(name)); }

/// One variant of lesson 11.
Report stream_waits(std::string_view variant) {
  const trace::Trace trace = recorded("stream_waits");
  return analyze::explain(trace, render::require_window(trace, variant));
}

double cost_in_ms(const Report& report, FindingId id) {
  const analyze::Finding* finding = report.find(id);
  return finding == nullptr ? 0 : std::chrono::duration<double, std::milli>(finding->cost).count();
}

TEST(RecordedFiles, OfTheFirstReleasesSimulatorKeepTheirVerdict) {
  const trace::Trace trace = recorded("released");
  EXPECT_EQ(trace.operations.size(), 6U);
  const Report report = analyze::explain(trace);
  EXPECT_TRUE(report.complete);
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].severity, Severity::Error);
  EXPECT_THAT(report.findings[0].message, HasSubstr("The host (released.cu:41) reads"));
  EXPECT_THAT(report.unchecked, testing::Contains(HasSubstr("simulate the program again")));
}

TEST(RecordedFiles, AreRead) {
  const trace::Trace trace = recorded("first_launch");
  EXPECT_FALSE(trace.origin.simulated);
  EXPECT_EQ(trace.devices.at(0).name, "NVIDIA H200");
  ASSERT_EQ(trace.operations.size(), 2U);
  EXPECT_EQ(label(trace.operations[0]), "cases::spin");
  const trace::Call& second = trace[trace.operations[1].call.value()];
  EXPECT_TRUE(second.loads_module);
  EXPECT_EQ(location(trace, second.site), "slowdowns.cu:166");
}

/// A trace file's records, without the rows that a viewer draws them in.
std::string records_in(const std::string& path) {
  std::string text;
  for (std::string line : support::lines_of(support::read_file(path))) {
    if (support::starts_with(line, R"({"ph":"M","name":"thread_name")")) continue;
    if (const std::size_t row = line.find("\"tid\":"); row != std::string::npos)
      line.erase(row, line.find(',', row) - row);
    text += line + '\n';
  }
  return text;
}

TEST(RecordedFiles, SurviveARoundTrip) {
  const support::TemporaryFolder folder;
  const std::string copy = (folder.path() / "copy.json").string();
  for (const char* name : {"first_launch", "host_functions", "pytorch", "stream_waits"}) {
    trace::write_trace(copy, recorded(name));
    EXPECT_TRUE(records_in(copy) == records_in(path_of(name))) << name;
  }
}

TEST(RecordedPictures, InTheTerminalShowOneKernelAfterTheOther) {
  const std::string text =
      render::to_terminal({render::make_timeline(recorded("first_launch"), "first launch")});
  EXPECT_THAT(text, HasSubstr("first launch: 40.1 ms"));
  EXPECT_THAT(text, ContainsRegex("stream 1 \\|#{43,45}\n"));
  EXPECT_THAT(text, ContainsRegex("stream 2 \\| {43,45}#{43,45}\n"));
  EXPECT_THAT(text, HasSubstr("[recorded on NVIDIA H200]"));
}

TEST(RecordedPictures, AsAnImageNameTheWorkAndTheCard) {
  const std::string svg =
      render::to_svg({render::make_range_timeline(recorded("stream_waits"), "device sync")});
  for (const char* text : {">stream 5<", ">produce<", ">add<", ">cudaDeviceSynchronize<",
                           ">recorded on NVIDIA H200<"}) {
    EXPECT_THAT(svg, HasSubstr(text));
  }
}

// The fixed twins of these two, recorded in the same sitting, were 19.9 and 80.5 ms faster.
TEST(RecordedFindings, AFirstLaunchReturnsAtOnceAndWaitsOnTheDevice) {
  const Report report = analyze::explain(recorded("first_launch"));
  EXPECT_EQ(report.waits.at(1).cause, analyze::WaitCause::ModuleLoad);
  EXPECT_NEAR(cost_in_ms(report, FindingId::LazyLoad), 19.9, 1);
}

TEST(RecordedFindings, HostFunctionsHandOverSlowly) {
  const Report report = analyze::explain(recorded("host_functions"));
  EXPECT_NEAR(cost_in_ms(report, FindingId::HostFunction), 80.5, 4);
}

// PyTorch creates 128 streams and loads cuBLAS after its first kernel, which took 450 ms.
TEST(RecordedFindings, ALibrarysSetUpIsNoFault) {
  const Report report = analyze::explain(recorded("pytorch"));
  EXPECT_TRUE(report.complete);
  EXPECT_FALSE(report.has(Severity::Error));
  for (const FindingId id :
       {FindingId::LaunchBound, FindingId::LazyLoad, FindingId::PageableCopy}) {
    EXPECT_EQ(report.find(id), nullptr) << name(id);
  }
}

// The job has 24 batches.
TEST(RecordedFindings, PyTorchsStepIsFoundAndItsWarmUpIsNoFault) {
  const Report report = analyze::explain(recorded("pytorch"));
  ASSERT_TRUE(report.steady_state);
  EXPECT_EQ(report.steady_state->steps, 22U);
  EXPECT_EQ(report.steady_state->operations, 2U);
  EXPECT_FALSE(report.has(Severity::Warning));
}

TEST(RecordedFindings, TheFirstCallsAfterAPauseAreNoFault) {
  EXPECT_FALSE(stream_waits("3 streams, 8 chunks").has(Severity::Warning));
  EXPECT_FALSE(stream_waits("event waits").has(Severity::Warning));
}

// With event waits, the same work took 2.07 ms less.
TEST(RecordedFindings, TheLastChunkDoesNotReachToTheEndOfItsAllocation) {
  EXPECT_NEAR(cost_in_ms(stream_waits("device sync"), FindingId::HostSync), 2.07, 0.1);
}

TEST(RecordedFindings, AdviceSaysThatItRestsOnArgumentsUntilTheBytesAreKnown) {
  trace::Trace trace = recorded("stream_waits");
  const auto fix = [&] {
    return analyze::explain(trace, find_window(trace, "device sync")).findings.at(0).fix;
  };
  EXPECT_THAT(fix(), HasSubstr("run --races"));
  for (trace::Operation& operation : trace.operations) operation.accesses.push_back({8, 4});
  EXPECT_THAT(fix(), ::testing::Not(HasSubstr("run --races")));
}

TEST(RecordedFindings, AnEarlyWaitIsAnErrorIfItsTwoSidesRanAtOnce) {
  const Report report = stream_waits("wait before record");
  const analyze::Finding* finding = report.find(FindingId::WaitBeforeRecord);
  ASSERT_NE(finding, nullptr);
  EXPECT_EQ(finding->severity, Severity::Error);
  EXPECT_FALSE(finding->verified);
}

}  // namespace
}  // namespace streams
