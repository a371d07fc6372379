/// @file
/// Rubrics are refused when they could not grade fairly, and every assignment is complete.
#include "grade/rubric.hpp"

#include <gmock/gmock.h>

#include "grade/course.hpp"
#include "grade/submissions.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* small_rubric = R"({"version": 1, "title": "T",
  "inputs": {"unit": "rows", "seed": 1, "sizes": [1, 3], "timed": 8},
  "marks": {"build": 5, "results": 25, "races": 10},
  "structure": [{"goal": "G", "marks": 25, "measure": "m", "at_least": 2, "advice": "A"}],
  "speed": {"marks": 35, "full_at": 1.1, "zero_at": 2}})";

Rubric read_changed(std::string_view from, std::string_view to) {
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "rubric.json", support::replace_all(small_rubric, from, to));
  return read_rubric(folder.path() / "rubric.json");
}

TEST(Rubric, ReadsAFileFromWindows) {
  const Rubric rubric = read_changed(R"({"version")", "\xEF\xBB\xBF{\r\n\"version\"");
  EXPECT_EQ(rubric.inputs.timed_on_gpu, 8U);
  EXPECT_EQ(std::get<Bound>(rubric.structure.at(0).condition).at_least, 2);
}

TEST(Rubric, NamesEachMistake) {
  const std::vector<std::array<const char*, 3>> mistakes{
      {R"("version": 1)", R"("version": 2)", "format version 2"},
      {R"("build": 5)", R"("build": 6)", "add up to 101"},
      {R"("build": 5)", R"("build": -5)", "'build' must be a whole number"},
      {"at_least", "at_leest", "unknown key 'at_leest'"},
      {R"("at_least": 2,)", "", "needs 'at_least' or 'at_most'"},
      {R"("measure": "m")", R"("without_finding": "slow")", "no finding 'slow'"},
      {"[1, 3]", "[0]", "above 0"},
      {"[1, 3]", "[]", "at least one size"},
      {"1.1", "2.5", "less than 'zero_at'"},
      {R"("title": "T",)", "", "'title' not found"},
      {"2}}", "2}", "rubric.json: parse error"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { read_changed(mistake[0], mistake[1]); },
                ThrowsMessage<support::UsageError>(HasSubstr(mistake[2])));
  }
}

TEST(Assignments, HaveThreeHintsAndAMarkedStarter) {
  for (const Assignment& assignment : list_assignments(COURSE_FOLDER)) {
    EXPECT_EQ(assignment.hints().size(), 3U) << assignment.lesson;
    EXPECT_EQ(assignment_number_in(support::read_text(assignment.starter())), assignment.number());
  }
}

TEST(Assignments, StateTheirRubricsOnTheirPages) {
  for (const Assignment& assignment : list_assignments(COURSE_FOLDER)) {
    const std::string page = support::read_text(assignment.folder() / "README.md");
    EXPECT_THAT(page, testing::StartsWith("# " + assignment.heading()));
    for (const Requirement& item : assignment.rubric.structure) {
      EXPECT_THAT(page, HasSubstr("| " + std::to_string(item.marks) + " | " + item.goal + " |"));
    }
    EXPECT_THAT(page,
                HasSubstr("up to " + testing::PrintToString(assignment.rubric.speed.full_at)));
    EXPECT_THAT(page, HasSubstr("from " + testing::PrintToString(assignment.rubric.speed.zero_at)));
  }
}

}  // namespace
}  // namespace streams::grade
