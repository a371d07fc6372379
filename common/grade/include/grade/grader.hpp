/// @file
/// Grades submissions for one assignment.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "grade/course.hpp"
#include "grade/report.hpp"
#include "grade/run.hpp"
#include "grade/submissions.hpp"
#include "grade/toolchain.hpp"
#include "trace/trace.hpp"

namespace streams::grade {

/// How to grade.
struct Settings {
  Backend backend = Backend::sim;     ///< Where speed is judged. All else is always simulated.
  std::filesystem::path cache;        ///< For compiled parts and the references' traces.
  std::chrono::seconds cpu_time{10};  ///< For one run on the simulator.
  std::size_t memory_bytes = std::size_t{512} << 20U;  ///< Likewise.
  Sandbox sandbox;  ///< For submissions. The course's own code needs none.
  /// Whether only Grader::fingerprint_of() will be asked, which runs nothing and needs no GPU.
  bool only_reads = false;
  std::filesystem::path trace;  ///< Where to keep a submission's simulated trace, if anywhere.
};

/// Everything for one assignment that does not depend on the student.
class Grader {
 public:
  /// Builds and runs the course's own parts, unless the cache has them.
  /// @throws support::Error if the assignment itself is broken.
  Grader(Assignment assignment, Settings settings);

  /// Grades one submission. Threads may call this at the same time. All graders take turns on a
  /// GPU.
  /// @throws support::Unavailable if speed is to be judged on a GPU and there is none, or
  /// another grader is stuck on it.
  [[nodiscard]] Report grade(const Submission& submission) const;

  /// The Report::fingerprint that grade() would give now.
  [[nodiscard]] std::string fingerprint_of(const Submission& submission) const;

  /// What is being graded.
  [[nodiscard]] const Assignment& assignment() const { return assignment_; }

  /// Stands for all that the target depends on, other than the reference.
  [[nodiscard]] std::string target_stamp() const;

  /// How it grades.
  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// The reference's timed call on the simulator.
  [[nodiscard]] const trace::Trace& target() const { return target_; }

 private:
  class Grading;

  /// What the driver gives when it runs with no solution.
  struct Answers {
    std::vector<std::string> digests;  ///< Of the right outputs of each simulated trial.
    std::size_t device_allocations = 0;
  };

  [[nodiscard]] Answers load_answers() const;
  /// Every size of the rubric with its own seed; on the simulator the timed one follows.
  [[nodiscard]] RunPlan plan_for(Backend backend, const std::filesystem::path& program) const;
  [[nodiscard]] trace::Trace load_target() const;
  [[nodiscard]] trace::Trace simulate_reference() const;

  Assignment assignment_;
  Settings settings_;
  Toolchain simulator_;
  std::optional<Toolchain> gpu_;
  trace::Trace target_;
  Answers answers_;
  bool uses_gpu_ = false;
  std::string identity_;
};

}  // namespace streams::grade
