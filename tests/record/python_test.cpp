/// @file
/// Records the `python3` on the `PATH`, on the mock driver and a mock of PyTorch.
#include "recorded.hpp"
#include "support/text.hpp"

namespace streams::record::testing {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Python : public ::testing::Test {
 protected:
  void SetUp() override {
    const support::Process check{
        {"python3", "-c", "import sys; sys.exit(not 8 <= sys.version_info.minor <= 15)"}};
    if (!support::find_program("python3") || !support::run(check).succeeded())
      GTEST_SKIP() << "needs Python 3.8 to 3.15";
  }

  static std::string report_of(const std::string& job, const std::string& variant) {
    const auto result = streamscope({"run", "--", "python3", PYTHON_JOBS, job, variant});
    EXPECT_EQ(result.status, 0) << result.errors;
    return support::replace_all(support::replace_all(result.errors, "\n       ", " "), "\n  ", " ");
  }

  /// The last word of a line of the jobs.
  static std::string mark_at(std::uint32_t line) {
    const std::string text = support::lines_of(support::read_file(PYTHON_JOBS)).at(line - 1);
    return text.substr(text.rfind(' ') + 1);
  }
};

TEST_F(Python, EachCallHasItsOperatorAndTheUsersLines) {
  const Recorded run({"python3", PYTHON_JOBS, "lines"}, {}, "--quiet");
  std::vector<std::string> places;
  for (const trace::Call& call : run.calls(trace::CallKind::Launch)) {
    const trace::Site& site = run.trace[call.site.value()];
    places.push_back(site.operator_name + " " + mark_at(site.line));
    if (site.callers.size() > 1) places.back() += " " + mark_at(site.callers[0].line);
  }
  EXPECT_THAT(places, ElementsAre("aten::matmul product first", "aten::matmul product second",
                                  "aten::matmul product first", "aten::matmul product second",
                                  "aten::add_ add", " backward", "MmBackward0 backward"));
  EXPECT_EQ(location(run.trace, run.calls(trace::CallKind::StreamSync).at(0).site), "größe.py:3");
  const trace::Call batch = run.calls(trace::CallKind::Other).back();
  EXPECT_EQ(batch.name.view(), "the next batch");
  EXPECT_THAT(location(run.trace, batch.site), HasSubstr("python_jobs.py"));
  EXPECT_EQ(run.trace.ranges.at(0).name, "Optimizer.step");
  EXPECT_EQ(run.result.output, "4096\n") << "PyTorch still hears of every block";
}

TEST_F(Python, APassiveRecordingLeavesPythonAlone) {
  const Recorded run({"python3", PYTHON_JOBS, "lines"}, {}, "--passive");
  for (const trace::Site& site : run.trace.sites) {
    EXPECT_THAT(site.file + site.operator_name, Not(AnyOf(HasSubstr(".py"), HasSubstr("aten"))));
  }
  EXPECT_TRUE(run.trace.ranges.empty());
}

TEST_F(Python, RacesOnTensorsAreErrorsAndTheirTwinsAreSilent) {
  for (const auto& [job, words] :
       {std::pair("consume", "the same tensor"), std::pair("reuse", "call record_stream on it"),
        std::pair("update", "(aten::add_, python_jobs.py:")}) {
    EXPECT_THAT(report_of(job, "racy"),
                AllOf(HasSubstr("error: race"), HasSubstr(words), HasSubstr("wait_stream")));
    EXPECT_THAT(report_of(job, "ordered"), Not(HasSubstr(": race")));
  }
}

TEST_F(Python, AnOldPointerInAnUnusedFieldIsNoAccess) {
  const Recorded run({"python3", PYTHON_JOBS, "left_on_the_stack"}, {}, "--quiet");
  EXPECT_EQ(run.calls(trace::CallKind::Launch).at(1).accesses.size(), 1U);
}

}  // namespace
}  // namespace streams::record::testing
