/// @file
/// Grades a class. Each report is its own file, so work can be shared out, stopped and resumed.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <vector>

#include "grade/gradebook.hpp"
#include "grade/grader.hpp"

namespace streams::grade {

/// Calls `work(0)` to `work(count - 1)` on up to `jobs` threads. After an exception no more are
/// begun, and it is thrown again here.
void for_each_in_parallel(std::size_t count, std::size_t jobs,
                          const std::function<void(std::size_t)>& work);

/// Told of each report, one at a time; `kept` if it was there already.
using ReportListener = std::function<void(const Report& report, bool kept)>;

/// Writes a report and a feedback page under `out` for each entry that has no current one.
void grade_entries(const Grader& grader, const std::vector<std::filesystem::path>& entries,
                   const std::filesystem::path& out, std::size_t jobs,
                   const ReportListener& listener);

/// Writes `gradebook.csv` and `junit.xml` under `out` from the current reports there.
/// @return a row for every entry, graded or not.
std::vector<GradebookRow> write_gradebook(const Grader& grader,
                                          const std::vector<std::filesystem::path>& entries,
                                          const std::filesystem::path& out);

}  // namespace streams::grade
