/// @file
/// A whole class's reports, for a spreadsheet or a CI system.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grade/report.hpp"

namespace streams::grade {

/// One student.
struct GradebookRow {
  std::string student;
  std::string feedback_page;     ///< Relative to the gradebook.
  std::optional<Report> report;  ///< None while it is not graded.
};

/// CSV in UTF-8, with the byte-order mark that Excel needs. No cell can be taken for a formula.
std::string to_csv(const std::vector<GradebookRow>& rows);

/// JUnit XML: a suite for each student, a case for each check.
std::string to_junit(const std::vector<GradebookRow>& rows);

}  // namespace streams::grade
