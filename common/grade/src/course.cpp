/// @file
/// An assignment is any lesson's `assignment` folder that has a rubric; no list names them.
#include "grade/course.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

/// The assignments without their rubrics, so that one broken rubric does not stop the others.
std::vector<Assignment> locate_assignments(const std::filesystem::path& course) {
  std::vector<Assignment> assignments;
  std::error_code missing;
  for (const auto& lesson : std::filesystem::directory_iterator(course / "lessons", missing)) {
    Assignment assignment{std::filesystem::canonical(course), lesson.path().filename()};
    if (exists(assignment.folder() / "rubric.json")) assignments.push_back(std::move(assignment));
  }
  if (assignments.empty()) {
    throw support::UsageError(fmt::format(
        "{} has no lessons/*/assignment: run this in the course's folder, or give --course",
        support::printable(absolute(course).string())));
  }
  std::sort(assignments.begin(), assignments.end(),
            [](const Assignment& a, const Assignment& b) { return a.lesson < b.lesson; });
  return assignments;
}

Assignment with_rubric(Assignment assignment) {
  assignment.rubric = read_rubric(assignment.folder() / "rubric.json");
  return assignment;
}

}  // namespace

std::string Assignment::heading() const {
  return fmt::format("Assignment {}: {}", number(), rubric.title);
}

std::filesystem::path Assignment::folder() const {
  return edition.empty() ? course / "lessons" / lesson / "assignment" : edition;
}

std::filesystem::path Assignment::reference() const {
  return (edition.empty() ? course / "tests" / "grade" / "solutions" / lesson : edition) /
         "reference.cu";
}

std::vector<std::string> Assignment::hints() const {
  std::vector<std::string> sections;
  for (const std::string& line : support::lines_of(support::read_text(folder() / "hints.md"))) {
    if (support::starts_with(line, "## ")) {
      sections.emplace_back();
    } else if (!sections.empty()) {
      sections.back() += line + '\n';
    }
  }
  for (std::string& section : sections) section = std::string(support::trim(section));
  return sections;
}

std::vector<Assignment> list_assignments(const std::filesystem::path& course) {
  std::vector<Assignment> assignments = locate_assignments(course);
  std::transform(assignments.begin(), assignments.end(), assignments.begin(), with_rubric);
  return assignments;
}

Assignment find_assignment(const std::filesystem::path& course, std::string_view lesson) {
  std::vector<std::string> numbers;
  for (const Assignment& assignment : locate_assignments(course)) {
    numbers.push_back(assignment.number());
    if (lesson == assignment.lesson || lesson == numbers.back() ||
        "0" + std::string(lesson) == numbers.back()) {
      return with_rubric(assignment);
    }
  }
  const std::string problem =
      lesson.empty() ? "name the lesson, as in LESSON=" + numbers.front()
                     : fmt::format("lesson '{}' has no assignment", support::printable(lesson));
  throw support::UsageError(
      fmt::format("{}; the assignments are {}", problem, support::join(numbers, ", ")));
}

}  // namespace streams::grade
