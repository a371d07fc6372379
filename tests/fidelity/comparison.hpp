/// @file
/// Holds the simulator's results against a GPU's.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace streams::fidelity {

/// What one run of a lesson, or of the random programs, found.
struct Results {
  std::string device;
  bool simulated = false;
  std::vector<std::string> arguments;           ///< That run the same work again.
  std::map<std::string, double> milliseconds;   ///< By variant or program.
  std::map<std::string, std::string> verdicts;  ///< By claim.
};

/// Reads a lesson's `--json` output. @throws std::exception if it is not that, or newer.
[[nodiscard]] Results parse_lesson(const std::string& json);

/// Reads the output of `random_streams`.
[[nodiscard]] Results parse_random_programs(const std::string& json);

/// Reads the output of a program in kernels/. Each time is named `class: kernel`.
[[nodiscard]] Results parse_kernels(const std::string& json);

/// One time, on both.
struct Timing {
  std::string name;
  double gpu_ms = 0;
  double simulated_ms = 0;

  /// How far off the simulator is, as a fraction of the GPU's time.
  [[nodiscard]] double error() const;
  /// How many times as long the longer of the two is.
  [[nodiscard]] double factor() const;
};

/// Two runs of the same work.
struct Comparison {
  std::string name;
  std::vector<Timing> timings;
  std::size_t claims = 0;
  std::vector<std::string> differences;  ///< Verdicts that differ, and what only one side has.
};

/// Pairs up times and verdicts by name.
[[nodiscard]] Comparison compare(const std::string& name, const Results& gpu,
                                 const Results& simulated);

/// The error that `fraction` of the timings stay within (nearest rank); 0 if there are none.
[[nodiscard]] double error_quantile(const std::vector<Timing>& timings, double fraction);

/// Every way in which the comparisons miss the simulator's bounds.
[[nodiscard]] std::vector<std::string> failures(const std::vector<Comparison>& lessons,
                                                const Comparison& random_programs);

/// The comparisons as Markdown.
[[nodiscard]] std::string to_table(const std::string& card, const std::vector<Comparison>& lessons,
                                   const Comparison& random_programs);

/// Every way in which a set of computing kernels misses its bounds.
[[nodiscard]] std::vector<std::string> kernel_failures(const Comparison& kernels);

/// A set of computing kernels as Markdown, with a row for each class.
[[nodiscard]] std::string to_kernel_table(const std::string& card, const Comparison& kernels);

}  // namespace streams::fidelity
