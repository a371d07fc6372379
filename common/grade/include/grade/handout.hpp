/// @file
/// Copies of the course that hold no solution: for students, and for Gradescope.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "grade/editions.hpp"
#include "grade/grader.hpp"

namespace streams::grade {

/// Writes the folder `out`: the lessons, the tools' sources and `assignments`, each with its
/// reference's simulated trace in place of the reference, and its first `hints` hints.
/// @throws support::UsageError if `out` holds anything but an untouched earlier handout, or if a
/// starter scores 50 or more, as one that was solved in place would.
void write_handout(const std::filesystem::path& course, const std::vector<Assignment>& assignments,
                   const Settings& settings, std::size_t hints, const std::filesystem::path& out,
                   std::size_t jobs);

/// Writes a zip file for each recipient into the folder `out`. Unpacked in a handout, it adds that
/// student's edition of `assignment`.
void write_editions(const Assignment& assignment, const Draw& draw, const Settings& settings,
                    std::size_t hints, const std::filesystem::path& out, std::size_t jobs);

/// Writes the zip file `out`, which Gradescope takes as the autograder of `assignment`. It holds
/// the edition of each recipient, if there are any, but not the seed.
void write_autograder(const Assignment& assignment, const Draw& draw, const Settings& settings,
                      const std::filesystem::path& out, std::size_t jobs);

}  // namespace streams::grade
