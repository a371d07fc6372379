/// @file
/// `make bench`: the pipeline beside its baselines and the link's floor, for each of its targets.
/// docs/pipeline-benchmark.md describes the method.

#include <optional>
#include <string_view>

#include "baselines.hpp"
#include "goals.hpp"
#include "jobs.hpp"
#include "plot.hpp"

namespace {

using bench::Job;
using bench::Uniform;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t full_size = 4096;  // The --size at which every job has its real size.

std::optional<std::string> plot_file;  // --plot
std::optional<std::string> only_job;   // --job

std::string size_text(std::size_t bytes) {
  if (bytes < mebibyte) return std::to_string(bytes >> 10U) + " KiB";
  return bytes < 1024 * mebibyte ? std::to_string(bytes >> 20U) + " MiB"
                                 : lab::fixed(static_cast<double>(bytes >> 20U) / 1024, 1) + " GiB";
}

/// One row of the table of targets.
struct Target {
  std::string label;
  std::string title;
  std::size_t input_bytes;  ///< The size that the target is set for.
  pipeline::Options options{};
};

class Bench {
 public:
  explicit Bench(lab::Lesson& lesson) : lesson_(lesson) {}

  /// A target's size, or `--size` if that is less.
  [[nodiscard]] std::size_t bytes_for(const Target& target) const {
    return std::min(target.input_bytes, lesson_.size() * mebibyte);
  }

  /// Times the pipeline on `job` beside its baselines, and judges it by what `set_goal` returns.
  template <class AnyJob>
  void measure(const Target& target, const AnyJob& job, const bench::SetGoal& set_goal) {
    const std::string title = target.title + ", " + size_text(bytes_for(target)) + " in";
    const std::string prefix = target.label + ", ";
    lesson_.section(title);
    job.check_runs_of(lesson_);
    Rows rows = baselines(prefix, job);
    pipeline::Pipeline pipe(target.options);
    const std::string plan = tune(job, pipe);
    const lab::Variant piped = lesson_.variant(prefix + "pipeline", [&] { job.run(pipe); });

    lab::Link link(lesson_, job.uploads(), job.downloads(), target.label);
    link.allow_for_zero_copy();
    const bench::Goal goal = set_goal(lesson_, link);
    rows.insert(rows.end(),
                {{"pipeline", piped}, {"floor", link.floor()}, {"hard bound", link.hard_bound()}});

    const bool reduced = bytes_for(target) < target.input_bytes;
    const std::string real_size = "the target is for " + size_text(target.input_bytes);
    const double most = goal.ratio * goal.scale;
    const lab::Claim claim =
        goal.yardstick ? lab::within(piped, *goal.yardstick, most) : link.near_floor(piped, most);
    lesson_.claim(prefix + "the pipeline meets its target", claim.only_if(!reduced, real_size));
    lesson_.claim(prefix + "nothing beats the hard bound",
                  lab::no_faster(piped, link.hard_bound(), 0.02)
                      .only_if(bytes_for(target) >= 8 * mebibyte, "too small to show the link"));

    const auto of_goal = [&](lab::Variant variant) {
      return lesson_.ratio(variant, goal.yardstick.value_or(link.floor())) / goal.scale;
    };
    bench::Panel panel{title, goal.name, goal.ratio, {}};
    for (const auto& [name, variant] : rows) {
      panel.bars.push_back({name, of_goal(variant), name == "pipeline"});
    }
    if (reduced) panel.title += " (" + real_size + ')';
    panels_.push_back(panel);
    summarise(title, of_goal(piped), panel, times(lesson_.ratio(piped, link.floor())), plan);
  }

  /// The pipeline against the best uniform chunking, at sizes a factor of four apart.
  void measure_sizes() {
    bench::Panel panel{"(a + b) / 2 at each size", "the best uniform chunking", 1.03, {}};
    for (std::size_t bytes = mebibyte / 16; bytes <= lesson_.size() * mebibyte; bytes *= 4) {
      const std::string size = size_text(bytes);
      const Job<int> job = bench::average_job(bytes);
      const Uniform best = bench::best_uniform(lesson_, job);
      pipeline::Pipeline pipe;
      const std::string plan = tune(job, pipe);
      lesson_.section(panel.title);
      job.check_runs_of(lesson_);
      const auto uniform = lesson_.variant(size + ", " + best.name(), [&] { job.run(best); });
      const auto piped = lesson_.variant(size + ", pipeline", [&] { job.run(pipe); });
      lesson_.claim(size + ", the pipeline keeps up with the best uniform chunking",
                    lab::within(piped, uniform, panel.target));
      panel.bars.push_back({size + " in: " + plan, lesson_.ratio(piped, uniform), true});
      summarise("(a + b) / 2, " + size + " in", lesson_.ratio(piped, uniform), panel, "", plan);
    }
    panels_.push_back(panel);
  }

  void publish() {
    if (panels_.empty()) {
      throw lab::Stop(
          lab::Status::usage,
          "--job must be average, pageable, exponentials, slow, budget, blur, sum or sizes");
    }
    lesson_.table(summary_);
    const lab::Device& device = lesson_.device();
    const char* const caveat = device.simulated() ? ": simulated, not measured" : "";
    if (plot_file) bench::write_svg(*plot_file, "The pipeline on " + device.name + caveat, panels_);
  }

 private:
  using Rows = std::vector<std::pair<std::string, lab::Variant>>;

  template <class T>
  Rows baselines(const std::string& prefix, const Job<T>& job) {
    Rows rows;
    const auto add = [&](const std::string& name, Uniform shape) {
      const auto run = [&job, shape] { job.run(shape); };
      return rows.emplace_back(name, lesson_.variant(prefix + name, run)).second;
    };
    for (const Uniform shape : bench::usual_shapes) {
      add(shape.chunks == 1 ? "serial" : shape.name(), shape).without_timeline();
    }
    const Uniform best = bench::best_uniform(lesson_, job);
    add("best uniform: " + best.name(), best);
    return rows;
  }

  /// The tutorials' shapes have no halos and no results.
  template <class AnyJob>
  static Rows baselines(const std::string& /*prefix*/, const AnyJob& /*job*/) {
    return {};
  }

  static std::string times(double ratio) { return lab::fixed(ratio, 3) + 'x'; }

  /// Lets the pipeline finish learning the job, and describes what it chose.
  template <class AnyJob>
  static std::string tune(const AnyJob& job, pipeline::Pipeline& pipe) {
    pipeline::Report report = job.run(pipe);
    while (!report.tuned) report = job.run(pipe);
    return pipeline::to_string(report.strategy) +
           (", " + lab::count_of(report.chunks.size(), "chunk"));
  }

  void summarise(const std::string& job, double ratio, const bench::Panel& panel,
                 const std::string& of_floor, const std::string& plan) {
    summary_.rows.push_back(
        {job, times(ratio), lab::fixed(panel.target) + 'x', panel.yardstick, of_floor, plan});
  }

  lab::Lesson& lesson_;
  std::vector<bench::Panel> panels_;
  lab::Table summary_{"The pipeline and its targets",
                      {"job", "time", "target", "of", "over the floor", "plan"},
                      {}};
};

void run_jobs(lab::Lesson& lesson) {
  using namespace bench;
  Bench bench(lesson);
  const auto wanted = [](const std::string& label) { return only_job.value_or(label) == label; };

  if (const Target target{"average", "(a + b) / 2", 160 * mebibyte}; wanted(target.label)) {
    bench.measure(target, average_job(bench.bytes_for(target)), near_floor(1.02));
  }
  if (const Target target{"pageable", "(a + b) / 2, pageable", 160 * mebibyte};
      wanted(target.label)) {
    Job<int> job = average_job(bench.bytes_for(target));
    job.use_pageable_memory();
    bench.measure(target, job, near_floor_or_host(job, 1.25, 1.1));
  }
  if (const Target target{"exponentials", "22 exponentials", 256 * mebibyte};
      wanted(target.label)) {
    bench.measure(target, exponentials_job(bench.bytes_for(target)), near_gap_bound(1.01));
  }
  if (const Target target{"slow", "A slow kernel", 256 * mebibyte}; wanted(target.label)) {
    const Job<unsigned> job = slow_kernel_job(lesson, bench.bytes_for(target));
    bench.measure(target, job, near_kernel_alone(job, 1.03));
  }
  if (Target target{"budget", "", full_size * mebibyte}; wanted(target.label)) {
    target.options.device_budget = std::min(256 * mebibyte, bench.bytes_for(target));
    target.options.allow_zero_copy = false;  // That would use no device memory at all.
    target.title = "A budget of " + size_text(target.options.device_budget);
    bench.measure(target, average_job(bench.bytes_for(target)), near_floor(1.05));
  }
  if (const Target target{"blur", "A blur with halos", 199 * mebibyte}; wanted(target.label)) {
    bench.measure(target, Blur(bench.bytes_for(target)), near_gap_bound(1.05));
  }
  if (const Target target{"sum", "A sum", 331 * mebibyte}; wanted(target.label)) {
    bench.measure(target, Sum(bench.bytes_for(target)), near_hard_bound(1.05));
  }
  if (wanted("sizes")) bench.measure_sizes();
  bench.publish();
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<char*> for_harness;
  for (int i = 0; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (i + 1 < argc && (argument == "--plot" || argument == "--job")) {
      (argument == "--plot" ? plot_file : only_job) = argv[++i];
    } else {
      for_harness.push_back(argv[i]);
    }
  }
  return lab::run_lesson(
      static_cast<int>(for_harness.size()), for_harness.data(),
      {"pipeline_bench",
       "How close is the pipeline to its targets? (Also: --plot FILE, --job NAME)",
       lab::Size{"MiB of input at most", full_size, 1, full_size, 3 * mebibyte, 3 * mebibyte}},
      run_jobs);
}
