/// @file
/// Assignments of which each student gets an edition of their own, as the capstone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grade/course.hpp"

namespace streams::grade {

/// A student of the roster.
struct Recipient {
  std::string name;                  ///< For files; no other student has it.
  std::string key;                   ///< Chooses the edition. A group shares one.
  std::vector<std::string> aliases;  ///< Logins and addresses.
};

/// Who gets editions, and the instructor's secret that chooses them.
struct Draw {
  std::string seed;
  std::vector<Recipient> recipients;
};

/// Whether the course has the assignment's edition.py, which a handout lacks.
bool has_editions(const Assignment& assignment);

/// @throws support::UsageError if `seed` is short enough to be guessed.
void require_long_seed(const std::string& seed);

/// Writes the edition of the student or group `key` into a temporary folder.
/// @throws support::UsageError if the assignment has no editions, or the seed is short.
Assignment draw_edition(const Assignment& assignment, const std::string& seed,
                        const std::string& key);

/// What the `/// Edition:` comment says, if `source` has one.
std::optional<std::string> edition_in(std::string_view source);

/// Where an autograder's course keeps its editions: a folder for each student.
std::filesystem::path stored_editions(const Assignment& assignment);

/// The file of a stored edition that lists its student's aliases, one on each line.
inline constexpr const char* aliases_file = "aliases.txt";

/// The stored edition of whoever handed in, by Gradescope's submission_metadata.json; none unless
/// the addresses there lead to just one.
std::optional<Assignment> stored_edition_for(const Assignment& assignment,
                                             const std::filesystem::path& metadata);

}  // namespace streams::grade
