/// @file
/// The options that streams-grade's commands share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "grade/grader.hpp"

namespace streams::grade {

/// The exit status when a GPU was too noisy to judge speed.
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
  /// Where attempts and hints are counted.
  [[nodiscard]] std::filesystem::path progress_folder() const;
  /// `out`, or `fallback` within the course.
  [[nodiscard]] std::filesystem::path out_or(const std::filesystem::path& fallback) const;
};

}  // namespace streams::grade
