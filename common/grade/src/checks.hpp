/// @file
/// The marking of each stage, and the words that go with it. Nothing here runs a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence.hpp"
#include "grade/report.hpp"
#include "grade/rubric.hpp"
#include "grade/run.hpp"
#include "grade/speed.hpp"

namespace streams::grade {

/// Every check of `rubric` in order, all skipped so far.
std::vector<Check> blank_checks(const Rubric& rubric);

/// Gives `marks`, and the verdict that goes with them.
void award(Check& check, int marks);

/// Gives nothing, and says why first.
void refuse(Check& check, const std::string& reason);

/// A share of the marks for each trial that was right. `where` goes into the notes.
void mark_results(Check& check, const Rubric& rubric, const RunPlan& plan, const RunResult& run,
                  const std::string& where = {});

/// The note that accounts for partial marks for results.
std::string describe_right_inputs(const Rubric& rubric, const RunPlan& plan, const RunResult& run);

/// Why results do not count, however they look: work not done on the GPU, or a rule of the rubric.
std::optional<std::string> broken_rule(const Rubric& rubric, const Evidence& evidence,
                                       const Measures& target);

/// Whether the timed call keeps within `bound`.
bool meets(const Bound& bound, const Evidence& evidence);

/// Fails on a race; passes only if the results were right too.
void mark_races(Check& check, const Evidence& evidence, bool results_right);

/// Work that is wrong or racy keeps half of its marks for structure, and stays below the least that
/// right work gets.
void discount_faulty_work(std::vector<Check>& checks);

/// The starter, and faulty work that gains nothing over it, keep only the marks for building.
void discount_work_without_progress(std::vector<Check>& checks);

/// Passes or fails one requirement.
void mark_structure(Check& check, const Requirement& requirement, const Evidence& evidence);

/// Marks speed from two simulated times.
void mark_simulated_speed(Check& check, const SpeedScale& scale, double submission_ms,
                          double reference_ms);

/// Marks speed from paired rounds on `device`, or leaves it inconclusive. `check` has its simulated
/// marks, which a card on which the reference gains little must not raise.
void mark_raced_speed(Check& check, const SpeedScale& scale, const Comparison& comparison,
                      std::size_t rounds, const std::string& device);

}  // namespace streams::grade
