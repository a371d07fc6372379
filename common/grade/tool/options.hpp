/// @file
/// The options that streams-grade's commands share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "grade/editions.hpp"
#include "grade/grader.hpp"

namespace streams::grade {

/// The exit status when a score is in doubt: a GPU was too noisy, or a submission needs a look.
inline constexpr int inconclusive_status = 4;

/// As typed. An empty value means the default, so that make can pass unset variables along.
struct Options {
  std::string course = ".";
  std::string lesson;
  std::string input;  ///< A file or a folder of submissions.
  std::string out;
  std::string backend = "sim";
  std::string cache;
  std::string progress;
  std::string shard;
  std::string roster;
  std::string column;
  std::string user;
  std::string seed;
  std::string student;
  std::string metadata;
  std::string trace;
  std::int64_t hints = 2;  ///< The third is the whole solution.
  bool no_sandbox = false;
  std::int64_t cpu_seconds = Settings{}.cpu_time.count();
  std::int64_t memory_mib = static_cast<std::int64_t>(Settings{}.memory_bytes >> 20U);
  std::int64_t jobs = 0;
  bool json = false;

  /// `parameters`, then --course.
  std::vector<cli::Parameter> with_course(std::vector<cli::Parameter> parameters);
  /// `parameters`, then --course and all that settings() reads.
  std::vector<cli::Parameter> with_settings(std::vector<cli::Parameter> parameters);

  /// @throws support::UsageError if a value is out of range.
  [[nodiscard]] Settings settings() const;
  /// How many submissions to grade at once.
  [[nodiscard]] std::size_t job_count() const;
  /// The assignment of `lesson`.
  [[nodiscard]] Assignment assignment() const { return find_assignment(course, lesson); }
  /// Those of `lesson`, which may list several with commas; all of them if it is empty.
  [[nodiscard]] std::vector<Assignment> assignments() const;
  /// `seed` and the students of `roster`; empty if there is neither.
  /// @throws support::UsageError if there is only one of them.
  [[nodiscard]] Draw draw() const;
  /// Where attempts and hints are counted.
  [[nodiscard]] std::filesystem::path progress_folder() const;
  /// `out`, or `fallback` within the course.
  [[nodiscard]] std::filesystem::path out_or(const std::filesystem::path& fallback) const;
};

}  // namespace streams::grade
