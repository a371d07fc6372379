/// @file
/// Which of a lesson's runs `make results` stores.
#include <gtest/gtest.h>

#include "course/lesson_results.hpp"
#include "support/error.hpp"

namespace streams::course {
namespace {

LessonResults run_with(std::vector<double> medians, const char* outcome = "holds") {
  LessonResults run;
  run.medians = std::move(medians);
  run.outcomes = {outcome};
  return run;
}

TEST(TypicalRun, IsAQuietOneButNotTheFastest) {
  EXPECT_EQ(
      typical_run({run_with({19}), run_with({8}), run_with({14}), run_with({10}), run_with({22})}),
      3U);
}

TEST(TypicalRun, HasNoOddTime) {
  EXPECT_EQ(typical_run({run_with({100, 2}), run_with({105, 1}), run_with({150, 1})}), 1U);
}

TEST(TypicalRun, HasTheUsualOutcomeEvenIfThatIsAFailure) {
  EXPECT_EQ(typical_run({run_with({9}), run_with({10}, "fails"), run_with({12}, "fails")}), 1U);
  EXPECT_EQ(typical_run({run_with({9}, "fails"), run_with({12}), run_with({10})}), 2U);
}

TEST(TypicalRun, CopesWithAClockThatReadsZero) {
  EXPECT_EQ(typical_run({run_with({0, 2}), run_with({0, 1}), run_with({0, 3})}), 1U);
}

TEST(RunsAgree, OnlyIfEveryTimeAndOutcomeDoes) {
  EXPECT_TRUE(runs_agree({run_with({100, 1}), run_with({101.9, 1})}));
  EXPECT_FALSE(runs_agree({run_with({100, 1}), run_with({100, 1.021})}));
  EXPECT_FALSE(runs_agree({run_with({100}), run_with({100}, "inconclusive")}));
}

TEST(TypicalRun, NeedsRunsThatAreAlike) {
  EXPECT_THROW((void)typical_run({}), support::UsageError);
  EXPECT_THROW((void)typical_run({run_with({1}), run_with({1, 2})}), support::UsageError);
}

}  // namespace
}  // namespace streams::course
