/// @file
/// What a student has tried so far: one small file for each assignment.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grade/course.hpp"

namespace streams::grade {

/// One student's standing in one assignment.
struct Progress {
  int attempts = 0;
  int last_score = 0;
  int best_score = 0;
  int hints_seen = 0;
};

/// What `folder` holds for `assignment`; all zero at first.
Progress read_progress(const std::filesystem::path& folder, const Assignment& assignment);

/// Counts one more attempt.
void record_score(const std::filesystem::path& folder, const Assignment& assignment, int score);

/// Reveals one more hint, and returns the text of all that have been revealed.
std::string reveal_hint(const std::filesystem::path& folder, const Assignment& assignment);

/// A table of all assignments, and what to do next.
std::string progress_table(const std::filesystem::path& folder,
                           const std::vector<Assignment>& assignments);

}  // namespace streams::grade
