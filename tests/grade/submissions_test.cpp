/// @file
/// Which file counts as a student's submission.
#include "grade/submissions.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace streams::grade {
namespace {

class Submissions : public testing::Test {
 protected:
  void hand_in(const std::string& path, const std::string& text) {
    support::write_file(folder.path() / path, text);
  }
  Submission load(const std::string& entry) {
    return load_submission(folder.path() / entry, assignment);
  }

  support::TemporaryFolder folder;
  Assignment assignment = find_assignment(COURSE_FOLDER, "6");
};

TEST_F(Submissions, TheStudentsOwnFileIsFoundInAWholeHandout) {
  std::filesystem::copy(assignment.course / "lessons", folder.path() / "ann",
                        std::filesystem::copy_options::recursive);
  EXPECT_EQ(load("ann").source, support::read_text(assignment.starter()));
  hand_in("ann/mine.cu", "#include \"task.hpp\"");
  hand_in("ann/backup/mine.cu", "#include \"task.hpp\"");
  hand_in("ann/__MACOSX/._mine.cu", "task.hpp");
  EXPECT_EQ(load("ann").file, "mine.cu");
}

TEST_F(Submissions, WhatCannotBeCompiledIsExplained) {
  hand_in("empty.cu", " \r\n");
  hand_in("wide.cu", std::string("\xff\xfev\0o\0", 6));
  hand_in("huge.cu", std::string((1U << 20U) + 1, ' '));
  hand_in("bo.zip", "PK");
  EXPECT_THAT(load("empty.cu").problem, testing::HasSubstr("is empty"));
  EXPECT_THAT(load("wide.cu").problem, testing::HasSubstr("not UTF-16"));
  EXPECT_THAT(load("huge.cu").problem, testing::HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(load("bo.zip").problem, testing::HasSubstr("Archives"));
}

TEST_F(Submissions, TheMajorityNamesTheAssignment) {
  hand_in("a.cu", "/// Assignment 06: x");
  hand_in("b.cu", "/// Assignment 08: x");
  hand_in("c.cu", "no comment");
  EXPECT_THROW(infer_lesson(list_entries(folder.path())), support::UsageError);
  hand_in("d/d.cu", "/// Assignment 08: x");
  EXPECT_EQ(infer_lesson(list_entries(folder.path())), "08");
}

}  // namespace
}  // namespace streams::grade
