/// @file
/// Grades a class. Each report is its own file, so work can be shared out, stopped and resumed.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grade/gradebook.hpp"
#include "grade/grader.hpp"
#include "grade/inbox.hpp"
#include "grade/roster.hpp"

namespace streams::grade {

/// An entry, and the solution that was picked from its files.
struct PickedEntry : Entry {
  Submission submission;              ///< As submission_of() gives it.
  std::optional<Assignment> edition;  ///< The student's own, if editions were drawn.
};

/// Picks the solution to `assignment` in each of `entries`. With a `seed`, which needs a roster,
/// each has the edition of its student there; nothing in a submission has a say in that.
std::vector<PickedEntry> pick_submissions(const std::vector<Entry>& entries,
                                          const Assignment& assignment, const std::string& seed,
                                          const std::optional<Roster>& roster);

/// Told of each report, one at a time; `kept` if it was there already.
using ReportListener = std::function<void(const Report& report, bool kept)>;

/// Writes a report and a feedback page under `out` for each entry that has no current one.
void grade_entries(const Grader& grader, const std::vector<PickedEntry>& entries,
                   const std::filesystem::path& out, std::size_t jobs,
                   const ReportListener& listener);

/// A whole class's outcome.
struct Gradebook {
  std::vector<GradebookRow> rows;  ///< One for each student who is in the entries or the roster.
  std::vector<std::string> unmatched;  ///< Entries that are not just one student's of the roster.
};

/// Writes the files about the whole class under `out`, from the current reports there.
Gradebook write_gradebook(const Grader& grader, const std::vector<PickedEntry>& entries,
                          const std::optional<Roster>& roster, const std::filesystem::path& out);

}  // namespace streams::grade
