/// @file
/// The order of the stages, and what each one runs.
#include "grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyze/print.hpp"
#include "grade/gpu_turn.hpp"
#include "record/source_lines.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"

namespace streams::grade {
namespace {

constexpr std::uintmax_t largest_trace = std::uintmax_t{32} << 20U;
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

std::string trace_path(const std::filesystem::path& program) { return program.string() + ".trace"; }

Evidence gather_evidence(const RunPlan& plan, const RunResult& run) {
  const std::string path = trace_path(plan.program);
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(plan.program.parent_path())) {
    if (support::starts_with(file.path().string(), path)) bytes += file.file_size();
  }
  if (bytes > largest_trace) {
    throw support::Error("it makes so many calls that its trace is larger than 32 MiB");
  }
  std::optional<trace::Trace> trace = trace::merge_parts(path);
  if (!trace) throw support::Error("it left no trace");
  record::resolve_sites(*trace);

  Evidence evidence{std::move(*trace)};
  evidence.windows = graded_windows(evidence.trace);
  if (evidence.windows.size() != plan.trials.size()) {
    throw support::Error("its trace does not show the grader's calls; do your NVTX ranges nest?");
  }
  evidence.measures = measure(evidence.trace, evidence.windows.back());
  const TrialResult& timed = run.trials.back();
  evidence.measures.insert(timed.measures.begin(), timed.measures.end());
  if (timed.milliseconds > 1.01 * evidence.measures.at("time_ms")) {
    throw support::Error("it ends the grader's NVTX range; pop only the ranges that you push");
  }
  evidence.whole = analyze::explain(evidence.trace);
  evidence.timed = analyze::explain(evidence.trace, evidence.windows.back());
  return evidence;
}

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
  if (passed(Stage::results) && passed(Stage::races) && grader_.gpu_) try_on_gpu();
  if (passed(Stage::build) && passed(Stage::results) && passed(Stage::races)) mark_overlap();
  if (evidence_) illustrate();
  return report_;
}

Check& Grader::Grading::check(Stage stage) {
  return *std::find_if(report_.checks.begin(), report_.checks.end(),
                       [stage](const Check& it) { return it.stage == stage; });
}

bool Grader::Grading::build(const Toolchain& toolchain, Backend backend) {
  Check& builds = check(Stage::build);
  if (!submission_.problem.empty()) {
    refuse(builds, submission_.problem);
    return false;
  }
  // A copy is compiled, so a task.hpp beside the student's file cannot replace the course's.
  const std::string file = safe_name(submission_.file);
  support::write_file(folder_.path() / file, submission_.source);
  const support::ProcessResult built = toolchain.build(folder_.path(), file, program_name(backend));
  if (built.succeeded()) {
    award(builds, builds.out_of);
    return true;
  }
  refuse(builds,
         fmt::format("It does not compile{}: {}", backend == Backend::gpu ? " with nvcc" : "",
                     first_error(built, compiler_limits(backend))));
  const std::string number = grader_.assignment_.number();
  if (const auto meant = assignment_number_in(submission_.source); meant && *meant != number) {
    builds.notes.push_back(fmt::format("This file is for assignment {}, not {}.", *meant, number));
  } else if (built.output.find("multiple definition of `main'") != std::string::npos) {
    builds.notes.emplace_back("The grader supplies main(). Your file needs only solve().");
  }
  builds.transcript = excerpt(built.output);
  return false;
}

void Grader::Grading::simulate() {
  const RunPlan plan = grader_.plan_for(Backend::sim, folder_.path() / program_name(Backend::sim));
  const RunResult run = run_program(plan);
  Check& results = check(Stage::results);
  mark_results(results, rubric_, plan, run);
  if (!run.failure.empty()) return;
  try {
    evidence_ = gather_evidence(plan, run);
  } catch (const std::runtime_error& error) {
    refuse(results, fmt::format("Your program could not be checked: {}.", error.what()));
    return;
  }
  if (const auto rule = broken_rule(rubric_, plan, *evidence_, target_)) refuse(results, *rule);
  mark_races(check(Stage::races), *evidence_, passed(Stage::results));
}

void Grader::Grading::mark_overlap() {
  Check* structure = &check(Stage::races) + 1;
  for (const Requirement& requirement : rubric_.structure) {
    mark_structure(*structure++, requirement, *evidence_);
  }
  if (is_timed_on_gpu()) return;
  mark_simulated_speed(check(Stage::speed), rubric_.speed, evidence_->measures.at("time_ms"),
                       target_.at("time_ms"));
  report_.ratio = simulated_ratio();
  report_.timed_on = "Simulated " + evidence_->trace.origin.profile;
  if (grader_.gpu_) {
    check(Stage::speed).notes.emplace_back("That earns nothing, so it was not timed on the GPU.");
  }
}

double Grader::Grading::simulated_ratio() const {
  return evidence_->measures.at("time_ms") / target_.at("time_ms");
}

// A card on which the reference gains little must not flatter work that gains nothing.
bool Grader::Grading::is_timed_on_gpu() const {
  return grader_.gpu_ && speed_marks(rubric_.speed, simulated_ratio()) > 0;
}

void Grader::Grading::try_on_gpu() {
  if (!build(*grader_.gpu_, Backend::gpu)) {
    for (const Stage stage : {Stage::results, Stage::races}) {
      check(stage) = {stage, check(stage).goal, check(stage).out_of};
    }
    return;
  }
  RunPlan plan = grader_.plan_for(Backend::gpu, folder_.path() / program_name(Backend::gpu));
  if (is_timed_on_gpu()) {
    time_on_gpu(std::move(plan));
  } else {
    run_on_gpu(plan);
  }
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
  if (comparison.conclusive) report_.ratio = comparison.ratio;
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
  const bool faulty = check(Stage::races).verdict == Verdict::failed;
  for (const analyze::Finding& finding : (faulty ? evidence_->whole : evidence_->timed).findings) {
    // Advice on speed is a distraction while the program is wrong, and at full marks.
    const bool slow = passed(Stage::races) && report_.score() < full_score;
    if (report_.findings.size() < most_findings && (slow || is_fault(finding))) {
      report_.findings.push_back(analyze::to_text(finding));
    }
  }
  report_.timelines = {
      render::make_timeline(evidence_->trace, "yours", evidence_->windows.back()),
      render::make_timeline(grader_.target_, "target", graded_windows(grader_.target_).front())};
}

}  // namespace streams::grade
