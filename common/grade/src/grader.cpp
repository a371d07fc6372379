/// @file
/// The Grader's set-up: toolchains, the conditions of a run, and the reference's simulated trace.
#include "grade/grader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "grading.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"
#include "trace/writer.hpp"

namespace streams::grade {
namespace {

/// Raise this when a change to the marking must make stored reports out of date.
constexpr int marking_revision = 3;

/// What the grade would otherwise inherit from whoever runs the grader.
std::map<std::string, std::string> fixed_environment() {
  return {{"CUDA_DEVICE_MAX_CONNECTIONS", "8"},
          {"CUDA_LAUNCH_BLOCKING", "0"},
          {"CUDA_MODULE_LOADING", "LAZY"},
          {"OMP_NUM_THREADS", "4"},
          {"OMP_DYNAMIC", "false"},
          {"OMP_THREAD_LIMIT", "64"}};
}

/// Leaves what a timeline needs, and nothing of the reference's source or of this machine.
trace::Trace for_students(trace::Trace target) {
  target.host_actions.clear();
  for (trace::Process& process : target.processes)
    process = {process.id, 0, "", process.connections};
  for (trace::Site& site : target.sites) site = {site.id};
  int number = 0;
  for (trace::Stream& stream : target.streams) {
    if (stream.kind != trace::StreamKind::Legacy) stream.name = fmt::format("stream {}", ++number);
  }
  return target;
}

}  // namespace

Grader::Grader(Assignment assignment, Settings settings)
    : assignment_(std::move(assignment)),
      settings_(std::move(settings)),
      simulator_(Backend::sim, assignment_, settings_.cache) {
  const bool has_reference = exists(assignment_.reference());
  if (!has_reference && !exists(assignment_.target())) {
    throw support::UsageError(fmt::format("assignment {} has no reference solution: write {}",
                                          assignment_.number(), assignment_.reference().string()));
  }
  // A handout has no reference to race on a GPU, so there the simulator judges speed too.
  uses_gpu_ = settings_.backend == Backend::gpu && has_reference;
  if (uses_gpu_ && !settings_.only_reads) gpu_.emplace(Backend::gpu, assignment_, settings_.cache);
  if (!has_reference && (!exists(assignment_.target_stamp()) ||
                         support::read_text(assignment_.target_stamp()) != target_stamp())) {
    throw support::UsageError(
        fmt::format("the target of assignment {} was made for other inputs or another driver: "
                    "restore rubric.json, driver.cu and task.hpp, or change them in the whole "
                    "course and make the handout again",
                    assignment_.number()));
  }
  identity_ = fingerprint(
      {simulator_.identity(), support::read_file(assignment_.folder() / "rubric.json"),
       support::read_file(has_reference ? assignment_.reference() : assignment_.target())});
  if (settings_.only_reads) return;
  target_ = load_target();
  answers_ = load_answers();
  if (graded_windows(target_).size() != 1) {
    throw support::UsageError(fmt::format("{} is not an assignment's target: get the handout again",
                                          assignment_.target().string()));
  }
}

Report Grader::grade(const Submission& submission) const {
  return Grading(*this, submission).run();
}

std::string Grader::fingerprint_of(const Submission& submission) const {
  std::vector<std::string> parts{
      identity_, submission.file, submission.source, submission.problem,
      fmt::format("{} {} {} {}", marking_revision, uses_gpu_ ? "gpu" : "sim",
                  settings_.cpu_time.count(), settings_.memory_bytes)};
  for (const HandedFile& header : submission.headers)
    parts.insert(parts.end(), {header.path, header.text});
  return fingerprint(parts);
}

std::string Grader::target_stamp() const {
  const Rubric& rubric = assignment_.rubric;
  std::vector<std::string> parts = rubric.flags;
  for (const auto& [name, value] : rubric.environment) parts.insert(parts.end(), {name, value});
  parts.push_back(fmt::format("{} {} {}", rubric.inputs.seed, fmt::join(rubric.inputs.sizes, " "),
                              rubric.inputs.timed));
  for (const char* file : {"driver.cu", "task.hpp"})
    parts.push_back(code_id(support::read_text(assignment_.folder() / file)));
  return fingerprint(parts) + '\n';
}

RunPlan Grader::plan_for(Backend backend, const std::filesystem::path& program) const {
  constexpr std::size_t output_bytes = std::size_t{1} << 20U;
  constexpr std::size_t file_bytes = std::size_t{32} << 20U;
  // A real driver spins while it waits and maps a lot of memory, and a race has many rounds.
  const int allowance = backend == Backend::gpu ? 12 : 1;
  const std::chrono::seconds cpu_time = allowance * settings_.cpu_time;
  RunPlan plan{program, {}, fixed_environment()};
  plan.limits = {6 * settings_.cpu_time + (backend == Backend::gpu ? cpu_time : cpu_time.zero()),
                 cpu_time, allowance * settings_.memory_bytes, output_bytes, file_bytes};
  plan.sandbox = settings_.sandbox;
  plan.uses_gpu = backend == Backend::gpu;
  if (plan.uses_gpu) plan.libraries = gpu_->libraries();
  for (const auto& [name, value] : assignment_.rubric.environment) plan.environment[name] = value;
  if (backend == Backend::sim) {
    plan.environment.insert({{"STREAMSCOPE_TRACE", trace_path(program)},
                             {"STREAMSCOPE_DEVICE", "reference"},
                             {"STREAMSCOPE_SEED", "0"},
                             {"CUDA_VISIBLE_DEVICES", "0"}});
  }

  const InputPlan& inputs = assignment_.rubric.inputs;
  std::vector<std::uint64_t> sizes = inputs.sizes;
  if (backend == Backend::sim) sizes.push_back(inputs.timed);
  constexpr std::uint64_t seeds_each = 1'000'003;
  for (const std::uint64_t size : sizes) {
    plan.trials.push_back({size, inputs.seed * seeds_each + plan.trials.size()});
  }
  return plan;
}

trace::Trace Grader::load_target() const {
  if (!exists(assignment_.reference())) return trace::read_trace(assignment_.target());
  const std::filesystem::path cached = settings_.cache / ("target-" + identity_ + ".json");
  if (!exists(cached)) {
    // Written aside first: other processes may be filling the same cache.
    const support::TemporaryFolder folder;
    trace::write_trace(folder.path() / "target.json", simulate_reference());
    support::write_file(cached, support::read_file(folder.path() / "target.json"));
  }
  return trace::read_trace(cached);
}

Grader::Answers Grader::load_answers() const {
  const std::filesystem::path cached = settings_.cache / "answers" / (identity_ + ".txt");
  if (!exists(cached)) {
    const support::TemporaryFolder folder;
    simulator_.build_answers(folder.path(), "answers");
    RunPlan plan = plan_for(Backend::sim, folder.path() / "answers");
    plan.sandbox = {};
    for (TrialPlan& trial : plan.trials) trial.answers = true;
    const RunResult run = run_program(plan);
    if (!run.failure.empty()) {
      throw support::Error(
          fmt::format("the driver of assignment {} fails when solve is not called: {}",
                      assignment_.number(), run.failure));
    }
    std::string text = fmt::format("{}\n", device_allocations(read_trace_of(plan)));
    for (const TrialResult& trial : run.trials) text += trial.digests + '\n';
    support::write_file(cached, text);
  }
  const std::vector<std::string> lines = support::lines_of(support::read_file(cached));
  return {{lines.begin() + 1, lines.end()}, support::whole_number(lines.at(0)).value_or(0)};
}

trace::Trace Grader::simulate_reference() const {
  const auto broken = [&](const std::string& cause) {
    return support::Error(fmt::format("the reference solution of assignment {} fails: {}",
                                      assignment_.number(), cause));
  };
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "reference.cu", support::read_text(assignment_.reference()));
  const support::ProcessResult built =
      simulator_.build(folder.path(), "reference.cu", "simulated", {});
  if (!built.succeeded()) throw broken(first_error(built, compiler_limits(Backend::sim)));

  RunPlan plan = plan_for(Backend::sim, folder.path() / "simulated");
  plan.sandbox = {};
  const RunResult run = run_program(plan);
  Check results;
  mark_results(results, assignment_.rubric, plan, run);
  if (results.verdict != Verdict::passed) throw broken(results.notes.front());
  const Evidence evidence = gather_evidence(assignment_.rubric, plan, run);
  return for_students(trace::slice(evidence.trace, {evidence.windows.back()}));
}

}  // namespace streams::grade
