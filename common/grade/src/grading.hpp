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

/// Where a simulated program writes its trace.
std::string trace_path(const std::filesystem::path& program);

/// Reads and analyses the trace of a run that ended well.
/// @throws support::Error if it is missing, too large or not of this run.
Evidence gather_evidence(const RunPlan& plan, const RunResult& run);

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
  void mark_overlap();
  [[nodiscard]] double simulated_ratio() const;
  [[nodiscard]] bool is_timed_on_gpu() const;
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
};

}  // namespace streams::grade
