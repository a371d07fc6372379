/// @file
/// What each stage gives marks for, and what it says when it does not.
#include "checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "diagnosis.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

/// Below this share of the reference's kernel time, the kernels cannot have done the work.
constexpr double least_kernel_share = 0.1;

std::string format_measure(const std::string& name, double value) {
  if (support::ends_with(name, "_share")) return fmt::format("{:.1f}%", 100 * value);
  if (support::ends_with(name, "_ms")) return milliseconds_text(value);
  return value < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

struct Judgement {
  bool met = false;
  std::string observed;
};

Judgement judge(const Requirement& requirement, const Evidence& evidence) {
  if (const auto* id = std::get_if<analyze::FindingId>(&requirement.condition)) {
    const analyze::Finding* finding = evidence.timed.find(*id);
    if (finding == nullptr || finding->severity == analyze::Severity::Note) return {true, {}};
    return {false, fmt::format("streamscope reports {}.", name(*id))};
  }
  const auto& bound = std::get<Bound>(requirement.condition);
  const bool met = meets(bound, evidence);
  return {met, fmt::format("Yours: {} (simulated).",
                           format_measure(bound.measure, evidence.measures.at(bound.measure)))};
}

std::string describe_input(const Rubric& rubric, const TrialPlan& trial) {
  return fmt::format("{} = {}", rubric.inputs.unit, trial.size);
}

std::string describe_scale(const SpeedScale& scale) {
  return fmt::format("Full marks up to {:.2f} times, none from {:.2f}.", scale.full_at,
                     scale.zero_at);
}

}  // namespace

std::vector<Check> blank_checks(const Rubric& rubric) {
  std::vector<Check> checks{{Stage::build, "It builds", rubric.build_marks},
                            {Stage::results, "The results are right", rubric.result_marks},
                            {Stage::races, "It has no race", rubric.race_marks}};
  for (const Requirement& requirement : rubric.structure) {
    checks.push_back({Stage::structure, requirement.goal, requirement.marks});
  }
  checks.push_back({Stage::speed, "It is as fast as the reference", rubric.speed.marks});
  return checks;
}

void award(Check& check, int marks) {
  check.marks = marks;
  if (marks == check.out_of) {
    check.verdict = Verdict::passed;
  } else {
    check.verdict = marks > 0 ? Verdict::partial : Verdict::failed;
  }
}

void refuse(Check& check, const std::string& reason) {
  check.marks = 0;
  check.verdict = Verdict::failed;
  check.notes.insert(check.notes.begin(), reason);
}

void mark_results(Check& check, const Rubric& rubric, const RunPlan& plan, const RunResult& run,
                  const std::string& where) {
  constexpr std::size_t most_notes = 2;
  check.notes.clear();
  check.transcript = excerpt(run.output);
  std::size_t right = 0;
  std::uint64_t last_noted = 0;
  for (std::size_t i = 0; i < run.trials.size(); ++i) {
    const std::vector<std::string>& faults = run.trials[i].faults;
    if (faults.empty()) {
      ++right;
    } else if (check.notes.size() < most_notes && plan.trials[i].size != last_noted) {
      last_noted = plan.trials[i].size;
      check.notes.push_back(fmt::format("With {}{}: {}", describe_input(rubric, plan.trials[i]),
                                        where, faults.front()));
    }
  }
  if (!run.failure.empty()) {
    const bool in_trial = !run.device.empty() && run.trials.size() < plan.trials.size();
    const std::string input =
        in_trial ? describe_input(rubric, plan.trials[run.trials.size()]) : "";
    refuse(check, in_trial ? fmt::format("With {}{}: {}", input, where, run.failure) : run.failure);
    return;
  }
  award(check, static_cast<int>(check.out_of * right / plan.trials.size()));
  if (right == plan.trials.size()) return;
  check.verdict = check.marks > 0 ? Verdict::partial : Verdict::failed;
}

std::string describe_right_inputs(const Rubric& rubric, const RunPlan& plan, const RunResult& run) {
  std::vector<std::string> right;
  for (std::size_t i = 0; i < run.trials.size(); ++i) {
    if (run.trials[i].faults.empty()) right.push_back(std::to_string(plan.trials[i].size));
  }
  return fmt::format("Right on {} of {} inputs, with {} = {}.", right.size(), plan.trials.size(),
                     rubric.inputs.unit, support::join(right, ", "));
}

bool meets(const Bound& bound, const Evidence& evidence) {
  const double value = evidence.measures.at(bound.measure);
  return value >= bound.at_least.value_or(value) && value <= bound.at_most.value_or(value);
}

std::optional<std::string> broken_rule(const Rubric& rubric, const Evidence& evidence,
                                       const Measures& target) {
  const double kernel_ms = evidence.measures.at("kernel_ms");
  if (kernel_ms < least_kernel_share * target.at("kernel_ms")) {
    return fmt::format(
        "The GPU did not do the work: your kernels ran for {} in all, and the reference's "
        "for {} (simulated). Results must come from the given kernels, in every call.",
        milliseconds_text(kernel_ms), milliseconds_text(target.at("kernel_ms")));
  }
  for (const Requirement& rule : rubric.rules) {
    const Judgement judgement = judge(rule, evidence);
    if (judgement.met) continue;
    return fmt::format("This rule is broken: {}. {} {}", rule.goal, judgement.observed,
                       rule.advice);
  }
  return std::nullopt;
}

void mark_races(Check& check, const Evidence& evidence, bool results_right) {
  if (const analyze::Finding* race = first_error(evidence.whole, true)) {
    refuse(
        check,
        results_right
            ? describe(*race) +
                  " The results were right this time, but CUDA does not promise that they will be."
            : fmt::format("streamscope reports {}; its finding below says where.", name(race->id)));
  } else if (!evidence.whole.complete) {
    refuse(check,
           "Races could not be ruled out: " + support::join(evidence.whole.gaps, "; ") + '.');
  } else if (results_right) {
    award(check, check.out_of);
  }
}

void discount_faulty_work(std::vector<Check>& checks) {
  int room = -1;
  for (const Check& check : checks)
    room += check.stage < Stage::structure ? check.out_of - check.marks : 0;
  for (Check& check : checks) {
    if (check.stage != Stage::structure) continue;
    if (check.verdict != Verdict::passed) {
      check = {check.stage, check.goal, check.out_of};  // It may only follow from the fault.
      continue;
    }
    award(check, std::clamp(room, 0, check.out_of / 2));
    check.verdict = Verdict::partial;
    check.notes = {
        "Met. Work that is wrong or racy gets at most half of this, and always less in all than "
        "right work."};
    room -= check.marks;
  }
}

void discount_work_without_progress(std::vector<Check>& checks) {
  for (Check& check : checks) {
    if (check.stage == Stage::structure && check.verdict == Verdict::passed)
      check.verdict = Verdict::skipped;
    if (check.stage != Stage::build) check.marks = 0;
  }
}

void mark_structure(Check& check, const Requirement& requirement, const Evidence& evidence) {
  const Judgement judgement = judge(requirement, evidence);
  if (judgement.met) {
    award(check, check.out_of);
  } else {
    refuse(check, judgement.observed + ' ' + requirement.advice);
  }
}

void mark_simulated_speed(Check& check, const SpeedScale& scale, double submission_ms,
                          double reference_ms) {
  const double ratio = submission_ms / reference_ms;
  check.notes.push_back(fmt::format("{:.2f} times the reference's time: {} against {} (simulated).",
                                    ratio, milliseconds_text(submission_ms),
                                    milliseconds_text(reference_ms)));
  award(check, speed_marks(scale, ratio));
  if (check.verdict != Verdict::passed) check.notes.push_back(describe_scale(scale));
}

void mark_raced_speed(Check& check, const SpeedScale& scale, const Comparison& comparison,
                      std::size_t rounds, const std::string& device) {
  const int simulated_marks = std::exchange(check.marks, 0);
  if (check.verdict == Verdict::passed) check.notes.clear();
  if (!comparison.conclusive) {
    check.verdict = Verdict::inconclusive;
    check.notes.push_back(fmt::format(
        "{} is too noisy to judge speed: in {} rounds the reference differed from itself by up to "
        "{:.0f}%. This is not about your code. Try again when the machine is quiet, or use "
        "BACKEND=sim.",
        device, rounds, 100 * comparison.noise));
    return;
  }
  check.notes.push_back(fmt::format(
      "{:.2f} times the reference's time on {} (the median of {} rounds; marked as {:.2f}, the "
      "best that the noise allows).",
      comparison.ratio, device, rounds, comparison.best_ratio));
  const int marks = speed_marks(scale, comparison.best_ratio);
  award(check, std::min(marks, simulated_marks));
  if (simulated_marks < scale.marks) {
    check.notes.emplace_back("The lower of the two counts.");
  } else if (marks < scale.marks) {
    check.notes.push_back(describe_scale(scale));
  }
}

}  // namespace streams::grade
