/// @file
/// Finds students' files, in the shapes that course systems export.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grade/course.hpp"

namespace streams::grade {

/// What one student handed in.
struct Submission {
  std::string student;
  std::string file;     ///< The source file's name.
  std::string source;   ///< Its text, without a byte-order mark and with LF line ends.
  std::string problem;  ///< Why there is nothing to compile; empty if there is.
};

/// The files and folders of `folder` that stand for a student each, by name.
/// @throws support::UsageError if it is no folder, or has none.
std::vector<std::filesystem::path> list_entries(const std::filesystem::path& folder);

/// The submission in a file, or the one for `assignment` anywhere in a folder. Links are not
/// followed, so a submission cannot point at a solution.
Submission load_submission(const std::filesystem::path& entry, const Assignment& assignment);

/// The number in the starter's "Assignment 06:" comment, if `source` still has it.
std::optional<std::string> assignment_number_in(std::string_view source);

/// The assignment number that most of the sources under `entries` bear.
/// @throws support::UsageError if no number has a majority.
std::string infer_lesson(const std::vector<std::filesystem::path>& entries);

}  // namespace streams::grade
