/// @file
/// One submission's way through the stages.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "checks.hpp"
#include "grade/grader.hpp"
#include "support/files.hpp"

namespace streams::grade {

/// Grades one submission in a folder of its own, which goes when this does.
class Grader::Grading {
 public:
  /// Both must outlive it.
  Grading(const Grader& grader, const Submission& submission);

  /// Runs each stage for as long as those before it have passed.
  Report run();

 private:
  Check& check(Stage stage);
  bool passed(Stage stage) { return check(stage).verdict == Verdict::passed; }
  bool build(const Toolchain& toolchain, Backend backend);
  void simulate();
  RunResult run_past_failures(const RunPlan& plan);
  void keep(const trace::Trace& trace) const;
  void compare_answers(RunResult& run) const;
  void mark_overlap();
  void mark_progress();
  [[nodiscard]] bool is_right() { return passed(Stage::results) && passed(Stage::races); }
  [[nodiscard]] bool is_untouched() const;
  void try_on_gpu();
  void time_on_gpu(RunPlan plan);
  std::optional<RunResult> run_on_gpu(const RunPlan& plan);
  void illustrate();

  const Grader& grader_;
  const Rubric& rubric_;
  const Submission& submission_;
  const Measures target_;
  const support::TemporaryFolder folder_;
  Report report_;
  std::optional<Evidence> evidence_;
  std::string no_evidence_;   ///< Why there is none, if the run ended well.
  std::string right_inputs_;  ///< Names those that the simulated run got right.
  bool broke_a_rule_ = false;
};

}  // namespace streams::grade
