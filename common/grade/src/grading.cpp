/// @file
/// The order of the stages, and what each one runs.
#include "grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyze/print.hpp"
#include "diagnosis.hpp"
#include "grade/editions.hpp"
#include "grade/gpu_turn.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "trace/writer.hpp"

namespace streams::grade {
namespace {

/// The rounds of each process in a race, which ends as soon as it is conclusive. On a shared host
/// one copy may differ from the next by 10%, and a scale that starts at 2% then takes hundreds.
constexpr std::array<std::size_t, 5> heats{15, 45, 90, 120, 150};
constexpr std::size_t contenders = 3;  // The submission, the reference and the control.

const char* program_name(Backend backend) { return backend == Backend::sim ? "simulated" : "gpu"; }

/// nvcc passes file names through a shell, so only the plainest names are kept.
std::string safe_name(const std::string& file) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  const bool safe = support::ends_with(file, ".cu") && file.size() < 100 && file.front() != '-' &&
                    file.find_first_not_of(plain) == std::string::npos;
  return safe && file != "driver.cu" ? file : "submission.cu";
}

/// The comment only words the feedback: without it, such a file computes the wrong results.
std::string wrong_edition(const Submission& submission, const Assignment& assignment) {
  const auto meant = edition_in(submission.source);
  const auto own = edition_in(support::read_text(assignment.folder() / "driver.cu"));
  if (!meant || !own || meant == own) return {};
  return fmt::format(
      "This file is for edition {}, not {}: it is someone else's, or is graded with another seed "
      "or roster than it was handed out with.",
      *meant, *own);
}

/// Which contender goes at `place` in a round: they take turns to go first.
std::size_t contender_at(std::size_t round, std::size_t place) {
  return (round + place) % contenders;
}

/// Adds a round to warm up, and then those that count. Each has its own input.
void add_rounds(RunPlan& plan, std::size_t count, std::uint64_t size, std::uint64_t& last_seed) {
  for (std::size_t round = 0; round <= count; ++round) {
    ++last_seed;
    for (std::size_t place = 0; place < contenders; ++place) {
      plan.trials.push_back({size, last_seed, contender_at(round, place) != 0, true});
    }
  }
}

/// Reads the rounds that add_rounds() put at the end of the run's plan.
void collect_rounds(const RunResult& run, std::size_t count, std::vector<Round>& rounds) {
  const std::size_t first = run.trials.size() - (count + 1) * contenders;
  for (std::size_t round = 1; round <= count; ++round) {
    std::array<double, contenders> times{};
    for (std::size_t place = 0; place < contenders; ++place) {
      times[contender_at(round, place)] =
          run.trials[first + round * contenders + place].milliseconds;
    }
    rounds.push_back({times[0], times[1], times[2]});
  }
}

RunResult run_in_turn(const RunPlan& plan) {
  // A grader that is still working has stopped its program by then.
  const GpuTurn turn(gpu_lock_path(), plan.limits.wall_time + std::chrono::seconds(20));
  return run_program(plan);
}

}  // namespace

Grader::Grading::Grading(const Grader& grader, const Submission& submission)
    : grader_(grader),
      rubric_(grader.assignment_.rubric),
      submission_(submission),
      target_(measure(grader.target_, graded_windows(grader.target_).front())) {
  report_.lesson = grader.assignment_.lesson;
  report_.heading = grader.assignment_.heading();
  report_.student = submission.student;
  report_.file = submission.file;
  report_.fingerprint = grader.fingerprint_of(submission);
  report_.checks = blank_checks(rubric_);
}

Report Grader::Grading::run() {
  if (!build(grader_.simulator_, Backend::sim)) return report_;
  simulate();
  if (evidence_ && !broke_a_rule_) mark_overlap();
  if (is_right() && grader_.gpu_) try_on_gpu();
  mark_progress();
  // Only now is it known whether the right inputs have kept their marks.
  if (Check& results = check(Stage::results); results.marks > 0 && !passed(Stage::results))
    results.notes.push_back(right_inputs_);
  if (evidence_) illustrate();
  return report_;
}

Check& Grader::Grading::check(Stage stage) {
  return *std::find_if(report_.checks.begin(), report_.checks.end(),
                       [stage](const Check& it) { return it.stage == stage; });
}

bool Grader::Grading::build(const Toolchain& toolchain, Backend backend) {
  Check& builds = check(Stage::build);
  const std::string problem = submission_.problem.empty()
                                  ? wrong_edition(submission_, grader_.assignment_)
                                  : submission_.problem;
  if (!problem.empty()) {
    refuse(builds, problem);
    report_.needs_a_look = true;
    return false;
  }
  // A copy is compiled, so a task.hpp beside the student's file cannot replace the course's.
  const std::string file = safe_name(submission_.file);
  support::write_file(folder_.path() / file, submission_.source);
  try {
    for (const HandedFile& header : submission_.headers)
      support::write_file(folder_.path() / header.path, header.text);
  } catch (const support::Error& error) {
    refuse(builds,
           fmt::format("A header cannot be put where it is included from: {}.", error.what()));
    report_.needs_a_look = true;
    return false;
  }
  const support::ProcessResult built =
      toolchain.build(folder_.path(), file, program_name(backend), grader_.settings_.sandbox);
  if (built.succeeded()) {
    award(builds, builds.out_of);
    return true;
  }
  refuse(builds,
         fmt::format("It does not compile{}: {}", backend == Backend::gpu ? " with nvcc" : "",
                     first_error(built, compiler_limits(backend))));
  const std::string number = grader_.assignment_.number();
  if (const auto meant = assignment_number_in(submission_.source); meant && *meant != number) {
    refuse(builds, fmt::format("This file is for assignment {}, not {}.", *meant, number));
    report_.needs_a_look = true;
  } else if (built.output.find("multiple definition of `main'") != std::string::npos) {
    refuse(builds, "The grader supplies main(). Your file needs only solve().");
  }
  builds.transcript = excerpt(built.output);
  return false;
}

void Grader::Grading::simulate() {
  const RunPlan plan = grader_.plan_for(Backend::sim, folder_.path() / program_name(Backend::sim));
  RunResult run = run_past_failures(plan);
  compare_answers(run);
  Check& results = check(Stage::results);
  mark_results(results, rubric_, plan, run);
  right_inputs_ = describe_right_inputs(rubric_, plan, run);
  if (!no_evidence_.empty())
    refuse(results, fmt::format("Your program could not be checked: {}.", no_evidence_));
  if (!evidence_) return;
  keep(evidence_->trace);

  double& allocations = evidence_->measures.at("device_allocations");
  allocations =
      std::max(0.0, allocations - static_cast<double>(grader_.answers_.device_allocations));
  const bool is_finished = std::all_of(evidence_->unfinished.begin(), evidence_->unfinished.end(),
                                       [](const auto& it) { return it.empty(); });
  if (!is_finished || first_error(evidence_->whole, false) != nullptr) {
    refuse(results, why_wrong(*evidence_, target_)
                        .value_or("Nothing waited for some work before the caller went on."));
  } else if (const auto cause =
                 passed(Stage::results) ? std::nullopt : why_wrong(*evidence_, target_)) {
    results.notes.insert(results.notes.begin(), *cause);
  }
  if (const auto rule = broken_rule(rubric_, *evidence_, target_)) {
    broke_a_rule_ = true;
    // A launch that failed also leaves the GPU without work, and is the better thing to say first.
    const bool is_explained = first_error(evidence_->whole, false) != nullptr;
    refuse(results, *rule);
    if (is_explained) std::swap(results.notes[0], results.notes[1]);
  }
  mark_races(check(Stage::races), *evidence_, passed(Stage::results));
}

// A slip that stops the program on one input, such as a chunk of size 0, must not hide the others.
RunResult Grader::Grading::run_past_failures(const RunPlan& plan) {
  RunResult all;
  for (RunPlan rest = plan; !rest.trials.empty();) {
    const RunResult run = run_program(rest);
    all.device = run.device;
    if (all.output.empty()) all.output = run.output;
    all.trials.insert(all.trials.end(), run.trials.begin(), run.trials.end());
    if (run.hit_a_limit || run.device.empty() || run.trials.size() == rest.trials.size()) {
      all.failure = run.failure;
      try {
        if (run.failure.empty()) evidence_ = gather_evidence(rubric_, rest, run);
      } catch (const std::exception& error) {
        no_evidence_ = error.what();
      }
      break;
    }
    std::string fault = run.failure;
    try {
      const trace::Trace trace = read_trace_of(rest);
      keep(trace);
      const std::vector<trace::Window> before = graded_windows(trace);
      const trace::Time start =
          run.trials.empty() ? trace::Time{} : before.at(run.trials.size() - 1).time.end;
      const analyze::Report report =
          analyze::explain(trace, trace::Window{{start, start + std::chrono::hours(1)}});
      if (const analyze::Finding* error = first_error(report, false)) fault = describe(*error);
    } catch (const std::exception& error) {
      fault += fmt::format(" No more can be said: {}.", error.what());
    }
    all.trials.emplace_back().faults = {fault};
    // Where the timed input failed only because of those before it, it can still show progress.
    if (all.trials.size() == plan.trials.size() && rest.trials.size() > 1) {
      rest.trials = {plan.trials.back()};
      run_past_failures(rest);
      break;
    }
    rest.trials.erase(rest.trials.begin(),
                      rest.trials.begin() + static_cast<std::ptrdiff_t>(run.trials.size() + 1));
  }
  return all;
}

void Grader::Grading::keep(const trace::Trace& trace) const {
  if (!grader_.settings_.trace.empty()) trace::write_trace(grader_.settings_.trace, trace);
}

// The harness's own verdict only words the feedback: it comes from the student's process.
void Grader::Grading::compare_answers(RunResult& run) const {
  for (std::size_t i = 0; i < run.trials.size(); ++i) {
    TrialResult& trial = run.trials[i];
    if (trial.faults.empty() && trial.digests != grader_.answers_.digests.at(i)) {
      trial.faults.emplace_back(
          "The output is not the right one, though your program's log says that it is.");
    }
  }
}

void Grader::Grading::mark_overlap() {
  Check* structure = &check(Stage::races) + 1;
  for (const Requirement& requirement : rubric_.structure) {
    mark_structure(*structure++, requirement, *evidence_);
  }
  if (!is_right()) return;
  mark_simulated_speed(check(Stage::speed), rubric_.speed, evidence_->measures.at("time_ms"),
                       target_.at("time_ms"));
  report_.ratio = evidence_->measures.at("time_ms") / target_.at("time_ms");
  report_.timed_on = "Simulated " + evidence_->trace.origin.profile;
  const auto first = std::find_if(report_.checks.begin(), report_.checks.end(),
                                  [](const Check& it) { return it.verdict != Verdict::passed; });
  if (const auto cause =
          first == report_.checks.end() ? std::nullopt : why_slow(*evidence_, target_)) {
    first->notes.insert(first->notes.begin(), *cause);
  }
}

bool Grader::Grading::is_untouched() const {
  if (cuda_id(submission_.source) == rubric_.starter) return true;
  // Outside a class, the starter's file is the one that the student edits.
  return !submission_.student.empty() && is_starter(submission_.source, grader_.assignment_);
}

void Grader::Grading::mark_progress() {
  const bool gains =
      report_.score(Stage::structure) + report_.score(Stage::speed) > 0 || report_.inconclusive();
  const bool has_begun =
      rubric_.progress ? evidence_ && meets(*rubric_.progress, *evidence_) : gains;
  const bool is_attempt = has_begun || !is_untouched();
  if (is_right() && (is_attempt || rubric_.progress)) return;
  if (has_begun) return discount_faulty_work(report_.checks);
  discount_work_without_progress(report_.checks);
  if (is_attempt) return;
  check(Stage::build).marks = 0;
  check(Stage::build).notes = {"Its CUDA calls are still the starter's, so it earns nothing yet."};
}

void Grader::Grading::try_on_gpu() {
  if (!build(*grader_.gpu_, Backend::gpu)) {
    for (auto later = report_.checks.begin() + 1; later != report_.checks.end(); ++later) {
      *later = {later->stage, later->goal, later->out_of};
    }
    return;
  }
  RunPlan plan = grader_.plan_for(Backend::gpu, folder_.path() / program_name(Backend::gpu));
  Check& speed = check(Stage::speed);
  if (speed.marks > 0) {
    time_on_gpu(std::move(plan));
  } else {
    speed.notes.emplace_back("That earns nothing, so it was not timed on the GPU.");
    run_on_gpu(plan);
  }
  if (!is_right()) speed = {speed.stage, speed.goal, speed.out_of};
}

// Starting CUDA takes longer than most races, so the first heat shares the checks' process.
void Grader::Grading::time_on_gpu(RunPlan plan) {
  std::uint64_t last_seed = plan.trials.back().seed + 1;
  std::vector<Round> rounds;
  Comparison comparison;
  for (const std::size_t count : heats) {
    add_rounds(plan, count, rubric_.inputs.timed_on_gpu, last_seed);
    const std::optional<RunResult> run = run_on_gpu(plan);
    if (!run) return;
    collect_rounds(*run, count, rounds);
    comparison = compare(rubric_.speed, rounds);
    report_.timed_on = run->device;
    if (comparison.conclusive) break;
    plan.trials.clear();
  }
  mark_raced_speed(check(Stage::speed), rubric_.speed, comparison, rounds.size(), report_.timed_on);
  report_.ratio = comparison.conclusive ? std::optional(comparison.ratio) : std::nullopt;
}

std::optional<RunResult> Grader::Grading::run_on_gpu(const RunPlan& plan) {
  RunResult run = run_in_turn(plan);
  if (!run.no_device.empty()) {
    throw support::Unavailable("the GPU cannot be used: " + run.no_device +
                               "; to grade without it, use BACKEND=sim");
  }
  Check results = check(Stage::results);
  mark_results(results, rubric_, plan, run, " on " + run.device);
  if (results.verdict == Verdict::passed) return run;
  results.marks = 0;
  results.verdict = Verdict::failed;
  check(Stage::results) = results;
  return std::nullopt;
}

void Grader::Grading::illustrate() {
  constexpr std::size_t most_findings = 3;
  const bool faulty = !is_right();
  for (const analyze::Finding& finding : (faulty ? evidence_->whole : evidence_->timed).findings) {
    // Advice on speed is a distraction while the program is wrong, and at full marks. A note only
    // says that something is busy, as it is in the target.
    // The host's slowness is the driver's own.
    const bool slow = is_right() && report_.score() < full_score;
    const analyze::Severity least = slow ? analyze::Severity::Warning : analyze::Severity::Error;
    if (report_.findings.size() < most_findings && finding.severity >= least &&
        finding.id != analyze::FindingId::LaunchBound) {
      report_.findings.push_back(analyze::to_text(finding));
    }
  }
  report_.timelines = {
      render::make_timeline(evidence_->trace, "yours", evidence_->windows.back()),
      render::make_timeline(grader_.target_, "target", graded_windows(grader_.target_).front())};
}

}  // namespace streams::grade
