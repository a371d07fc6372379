/// @file
/// Finds the assignments in a checkout or a handout.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grade/rubric.hpp"
#include "support/files.hpp"

namespace streams::grade {

/// One `lessons/NN_name/assignment` folder.
struct Assignment {
  std::filesystem::path course;  ///< The folder that holds lessons/ and common/.
  std::string lesson;            ///< Such as `06_copy_compute_overlap`.
  Rubric rubric;
  std::filesystem::path edition;  ///< For one student's edition: its folder, with its reference.
  std::shared_ptr<support::TemporaryFolder> drawn;  ///< Keeps that folder, if it is temporary.

  /// Such as `06`.
  [[nodiscard]] std::string number() const { return lesson.substr(0, lesson.find('_')); }
  /// Such as "Assignment 06: Motion blur in bands".
  [[nodiscard]] std::string heading() const;
  /// Where its files are.
  [[nodiscard]] std::filesystem::path folder() const;
  /// The file that students begin with.
  [[nodiscard]] std::filesystem::path starter() const { return folder() / "starter.cu"; }
  /// The reference solution, which a handout lacks.
  [[nodiscard]] std::filesystem::path reference() const;
  /// The reference's simulated trace, which only a handout has.
  [[nodiscard]] std::filesystem::path target() const { return folder() / "target.trace.json"; }
  /// What that trace was made for.
  [[nodiscard]] std::filesystem::path target_stamp() const { return folder() / "target.stamp"; }
  /// The sections of hints.md, mildest first.
  [[nodiscard]] std::vector<std::string> hints() const;
};

/// Every assignment of the course, in order.
std::vector<Assignment> list_assignments(const std::filesystem::path& course);

/// The assignment of `lesson`, given as `6`, `06` or the folder's name.
/// @throws support::UsageError, listing the assignments, if there is none.
Assignment find_assignment(const std::filesystem::path& course, std::string_view lesson);

}  // namespace streams::grade
