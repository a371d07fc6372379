/// @file
/// The marking of each stage, and the words that go with it. Nothing here runs a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyze/explain.hpp"
#include "grade/measures.hpp"
#include "grade/report.hpp"
#include "grade/rubric.hpp"
#include "grade/run.hpp"
#include "grade/speed.hpp"

namespace streams::grade {

/// What the trace of a whole simulated run shows.
struct Evidence {
  trace::Trace trace;
  std::vector<trace::Window> windows;  ///< One for each trial; the last is the timed one.
  Measures measures;                   ///< Of the timed trial, the driver's included.
  analyze::Report whole;
  analyze::Report timed;
};

/// Every check of `rubric` in order, all skipped so far.
std::vector<Check> blank_checks(const Rubric& rubric);

/// Gives `marks`, and the verdict that goes with them.
void award(Check& check, int marks);

/// Gives nothing, and says why first.
void refuse(Check& check, const std::string& reason);

/// A share of the marks for each trial that was right. `where` goes into the notes.
void mark_results(Check& check, const Rubric& rubric, const RunPlan& plan, const RunResult& run,
                  const std::string& where = {});

/// Why results that may look right do not count: work left in flight, work not done on the GPU, or
/// a rule of the rubric.
std::optional<std::string> broken_rule(const Rubric& rubric, const RunPlan& plan,
                                       const Evidence& evidence, const Measures& target);

/// Whether a finding means that the program is wrong, rather than slow.
bool is_fault(const analyze::Finding& finding);

/// Fails on any fault; passes only if the results were right too.
void mark_races(Check& check, const Evidence& evidence, bool results_right);

/// Passes or fails one requirement.
/// @throws support::UsageError if it names a measure that nothing reports.
void mark_structure(Check& check, const Requirement& requirement, const Evidence& evidence);

/// Marks speed from two simulated times.
void mark_simulated_speed(Check& check, const SpeedScale& scale, double submission_ms,
                          double reference_ms);

/// Marks speed from paired rounds on `device`, or leaves it inconclusive.
void mark_raced_speed(Check& check, const SpeedScale& scale, const Comparison& comparison,
                      std::size_t rounds, const std::string& device);

}  // namespace streams::grade
