/// @file
/// An assignment's rubric.json: its inputs, and what earns which marks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analyze/finding.hpp"

namespace streams::grade {

/// The marks of every rubric add up to this.
inline constexpr int full_score = 100;

/// Limits on a figure of the timed run: one from measures.hpp, or one that the driver reports.
struct Bound {
  std::string measure;
  std::optional<double> at_least;
  std::optional<double> at_most;
};

/// Something that the timed run must show.
struct Requirement {
  std::string goal;                                   ///< As the student reads it.
  std::variant<Bound, analyze::FindingId> condition;  ///< A bound, or a warning to be free of.
  std::string advice;                                 ///< Shown when it is not met.
  int marks = 0;                                      ///< None for a rule.
};

/// The sizes that a submission is run on, in the driver's own unit.
struct InputPlan {
  std::string unit;
  std::uint64_t seed = 0;
  std::vector<std::uint64_t> sizes;  ///< Checked only. They also warm the program up.
  std::uint64_t timed = 0;           ///< Checked and timed.
  std::uint64_t timed_on_gpu = 0;
};

/// Marks for speed fall in a straight line between two ratios to the reference's time.
struct SpeedScale {
  int marks = 0;
  double full_at = 1;
  double zero_at = 2;
};

/// How one assignment is graded.
struct Rubric {
  std::string title;
  std::vector<std::string> flags;                  ///< For nvcc and the simulator's compiler.
  std::map<std::string, std::string> environment;  ///< For the graded program.
  bool libraries = false;                          ///< Whether it uses Thrust, CUB or cuBLAS.
  InputPlan inputs;
  int build_marks = 0;
  int result_marks = 0;
  int race_marks = 0;
  std::vector<Requirement> rules;  ///< Breaking one counts as a wrong result.
  std::vector<Requirement> structure;
  SpeedScale speed;
  std::string starter;  ///< The cuda_id() of the starter as it is handed out; may be empty.
  std::optional<Bound>
      progress;  ///< Where the starter is wrong: what shows that a student has begun.
};

/// @throws support::UsageError with one line that names the file and what is wrong with it.
Rubric read_rubric(const std::filesystem::path& path);

}  // namespace streams::grade
