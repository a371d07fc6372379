/// @file
/// Runs a graded program within limits, and reads what its harness logged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grade/measures.hpp"
#include "grade/sandbox.hpp"
#include "support/process.hpp"

namespace streams::grade {

/// One call to make.
struct TrialPlan {
  std::uint64_t size = 0;
  std::uint64_t seed = 0;
  bool reference = false;  ///< Call the reference solution instead of the submission.
  bool race = false;       ///< For timing on a GPU: work left in flight counts on the clock.
  bool answers = false;    ///< Call nothing, and give the digests of the right outputs.
};

/// One call that was made and checked.
struct TrialResult {
  double milliseconds = 0;
  Measures measures;
  std::string digests;              ///< Of its outputs.
  std::vector<std::string> faults;  ///< Empty if the results were right.
};

/// One process to run.
struct RunPlan {
  std::filesystem::path program;  ///< It runs in its own folder.
  std::vector<TrialPlan> trials;
  std::map<std::string, std::string> environment;
  support::Limits limits{};
  Sandbox sandbox;
  bool uses_gpu = false;
  std::vector<std::filesystem::path> libraries;  ///< Folders that it loads libraries from.
};

/// What came of it.
struct RunResult {
  std::string device;
  std::string no_device;            ///< Why CUDA found none, if so: the machine's fault.
  std::vector<TrialResult> trials;  ///< Those that ended, in order.
  std::string failure;              ///< Why the process did not end well; empty if it did.
  bool hit_a_limit = false;
  std::string output;  ///< What it printed.
};

/// Where a simulated program writes its trace.
std::string trace_path(const std::filesystem::path& program);

/// Runs the plan. Whatever the program does is described in the result, not thrown.
RunResult run_program(const RunPlan& plan);

/// Why a process was stopped, as the end of a sentence that begins with its name.
std::string describe_ending(const support::ProcessResult& result, const support::Limits& limits);

/// The line that says best why a compiler failed.
std::string first_error(const support::ProcessResult& result, const support::Limits& limits);

/// The first lines of a program's output, and a last one that says if more was left out.
std::string excerpt(const std::string& output);

}  // namespace streams::grade
