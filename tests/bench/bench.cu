/// @file
/// `make bench`: the pipeline beside its baselines and the link's floor, for each of its targets.
/// docs/pipeline-benchmark.md describes the method.

#include <cmath>
#include <optional>
#include <string_view>

#include "baselines.hpp"
#include "plot.hpp"

namespace {

using bench::Job;
using bench::Uniform;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t full_size = 4096;  // The --size at which every job has its real size.
constexpr unsigned block_size = 256;

std::optional<std::string> plot_file;  // --plot
std::optional<std::string> only_job;   // --job

__device__ std::size_t thread_index() {
  return (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
}

__global__ void average(const int4* a, const int4* b, int4* c, std::size_t quads) {
  const std::size_t i = thread_index();
  if (i >= quads) return;
  const int4 p = a[i];
  const int4 q = b[i];
  c[i] = make_int4((p.x + q.x) / 2, (p.y + q.y) / 2, (p.z + q.z) / 2, (p.w + q.w) / 2);
}

__host__ __device__ float sum_of_exponentials(float x) {
  float sum = 0;
  for (int term = 1; term <= 22; ++term) sum += expf(-x * static_cast<float>(term));
  return sum;
}

__global__ void exponentials(const float* x, float* y, std::size_t count) {
  const std::size_t i = thread_index();
  if (i < count) y[i] = sum_of_exponentials(x[i]);
}

// One-to-one, so that different inputs stay different, and not linear, so that the compiler cannot
// fold rounds together.
__host__ __device__ unsigned stir(unsigned value, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) value = (value ^ (value >> 15U)) * 0x2c1b3c6dU;
  return value;
}

__global__ void grind(const unsigned* x, unsigned* y, std::size_t count, unsigned rounds,
                      lab::WorkTime wait) {
  const std::size_t i = thread_index();
  if (i >= count) return;
  const unsigned value = stir(x[i], rounds);
  if (wait.nanoseconds > 0 && threadIdx.x == 0) lab::spin_for(wait);
  y[i] = value;
}

/// Repeats the first `period` elements of an array to its end. With a prime period the host
/// computes few results, and a wrong offset still shows.
template <class T>
void repeat(T* array, std::size_t period, std::size_t count) {
  for (std::size_t first = period; first < count; first += period) {
    std::copy_n(array, std::min(period, count - first), array + first);
  }
}

/// Fills the input and the expected output of a one-input job.
template <class T, class Input, class Function>
void fill_periodic(Job<T>& job, std::size_t period, Input input, Function function) {
  for (std::size_t i = 0; i < std::min(period, job.count); ++i) {
    job.pinned.a[i] = input(i);
    job.expected[i] = function(job.pinned.a[i]);
  }
  repeat(job.pinned.a, period, job.count);
  repeat(job.expected.data(), period, job.count);
}

Job<int> average_job(std::size_t input_bytes) {
  Job<int> job(2, input_bytes / (2 * sizeof(int)),
               [](const int* a, const int* b, int* c, std::size_t count, cudaStream_t stream) {
                 average<<<lab::blocks_for(count / 4, block_size), block_size, 0, stream>>>(
                     reinterpret_cast<const int4*>(a), reinterpret_cast<const int4*>(b),
                     reinterpret_cast<int4*>(c), count / 4);
               });
  const std::size_t period = std::min<std::size_t>(65'521, job.count);
  const std::vector<int> input = lab::make_input(2 * period, 1);
  for (std::size_t i = 0; i < period; ++i) {
    job.pinned.a[i] = input[i];
    job.pinned.b[i] = input[period + i];
    job.expected[i] = (job.pinned.a[i] + job.pinned.b[i]) / 2;
  }
  for (int* array : {job.pinned.a, job.pinned.b, job.expected.data()})
    repeat(array, period, job.count);
  return job;
}

Job<float> exponentials_job(std::size_t input_bytes) {
  Job<float> job(
      1, input_bytes / sizeof(float),
      [](const float* x, const float*, float* y, std::size_t count, cudaStream_t stream) {
        exponentials<<<lab::blocks_for(count, block_size), block_size, 0, stream>>>(x, y, count);
      });
  constexpr std::size_t period = 65'521;
  const auto input = [](std::size_t i) { return static_cast<float>(i * 40'503 % period) / period; };
  fill_periodic(job, period, input, sum_of_exponentials);
  job.tolerance = 1e-5;
  return job;
}

/// A job whose kernel takes three times as long as its upload and download together.
Job<unsigned> slow_kernel_job(const lab::Lesson& lesson, std::size_t input_bytes) {
  Job<unsigned> job(1, input_bytes / sizeof(unsigned), {});
  // The simulator would need hours for the arithmetic, so there each block waits on a clock.
  const bool waits = lesson.device().simulated();
  const auto rounds_of = [waits](double effort) {
    return waits ? 2U : static_cast<unsigned>(effort);
  };
  const auto set_effort = [&](double effort) {
    const std::chrono::duration<double, std::nano> wait(waits ? effort * 20 : 0);
    job.launch = [rounds = rounds_of(effort), wait](const unsigned* x, const unsigned*, unsigned* y,
                                                    std::size_t count, cudaStream_t stream) {
      grind<<<lab::blocks_for(count, block_size), block_size, 0, stream>>>(x, y, count, rounds,
                                                                           wait);
    };
  };
  set_effort(0);
  job.run(Uniform{});
  const auto kernel_time = [&] {
    return bench::quick_median(lesson, [&] { job.run_kernel_alone(); });
  };
  const auto copies = bench::quick_median(lesson, [&] { job.run(Uniform{}); }) - kernel_time();
  double effort = 1000;
  for (int attempt = 0; attempt < 3; ++attempt) {
    set_effort(effort);
    effort *= 3 * copies / kernel_time();
  }
  set_effort(effort);
  fill_periodic(
      job, 4093, [](std::size_t i) { return static_cast<unsigned>(i) * 0x9e3779b1U; },
      [rounds = rounds_of(effort)](unsigned value) { return stir(value, rounds); });
  return job;
}

std::string size_text(std::size_t bytes) {
  if (bytes < mebibyte) return std::to_string(bytes >> 10U) + " KiB";
  return bytes < 1024 * mebibyte ? std::to_string(bytes >> 20U) + " MiB"
                                 : lab::fixed(static_cast<double>(bytes >> 20U) / 1024, 1) + " GiB";
}

enum class Yardstick : std::uint8_t { floor, kernel_alone };

/// One row of the table of targets.
struct Target {
  std::string label;
  std::string title;
  std::size_t input_bytes;  ///< The size that the target is set for.
  double ratio;
  Yardstick yardstick = Yardstick::floor;
  pipeline::Options options{};
};

class Bench {
 public:
  explicit Bench(lab::Lesson& lesson) : lesson_(lesson) {}

  /// A target's size, or `--size` if that is less.
  [[nodiscard]] std::size_t bytes_for(const Target& target) const {
    return std::min(target.input_bytes, lesson_.size() * mebibyte);
  }

  template <class T>
  void measure(const Target& target, const Job<T>& job) {
    const std::string title = target.title + ", " + size_text(bytes_for(target)) + " in";
    const std::string prefix = target.label + ", ";
    lesson_.section(title);
    job.check_runs_of(lesson_);
    std::vector<std::pair<std::string, lab::Variant>> rows;
    const auto add = [&](const std::string& name, const std::function<void()>& run) {
      return rows.emplace_back(name, lesson_.variant(prefix + name, run)).second;
    };
    for (const Uniform shape : bench::usual_shapes) {
      add(shape.chunks == 1 ? "serial" : shape.name(), [&, shape] {
        job.run(shape);
      }).without_timeline();
    }
    const Uniform best = bench::best_uniform(lesson_, job);
    add("best uniform: " + best.name(), [&] { job.run(best); });
    pipeline::Pipeline pipe(target.options);
    const std::string plan = tune(job, pipe);
    const lab::Variant piped = add("pipeline", [&] { job.run(pipe); });

    std::optional<lab::Variant> kernel;
    if (target.yardstick == Yardstick::kernel_alone) {
      lesson_.section("The kernel alone, with its data on the device");
      kernel = add("kernel alone", [&] { job.run_kernel_alone(); }).role(lab::Role::reference);
    }
    lab::Link link(lesson_, job.uploads(), job.downloads(), target.label);
    link.allow_for_zero_copy();
    rows.emplace_back("floor", link.floor());
    rows.emplace_back("hard bound", link.hard_bound());

    const lab::Variant yardstick = kernel.value_or(link.floor());
    const bool reduced = bytes_for(target) < target.input_bytes;
    const std::string real_size = "the target is for " + size_text(target.input_bytes);
    const lab::Claim claim =
        kernel ? lab::within(piped, *kernel, target.ratio) : link.near_floor(piped, target.ratio);
    lesson_.claim(prefix + "the pipeline meets its target", claim.only_if(!reduced, real_size));
    lesson_.claim(prefix + "nothing beats the hard bound",
                  lab::no_faster(piped, link.hard_bound(), 0.02)
                      .only_if(bytes_for(target) >= 8 * mebibyte, "too small to show the link"));

    bench::Panel panel{title, kernel ? "the kernel alone" : "the floor", target.ratio, {}};
    for (const auto& [name, variant] : rows) {
      panel.bars.push_back({name, lesson_.ratio(variant, yardstick), name == "pipeline"});
    }
    if (reduced) panel.title += " (" + real_size + ')';
    panels_.push_back(panel);
    summarise(title, lesson_.ratio(piped, yardstick), panel, plan);
  }

  /// The pipeline against the best uniform chunking, at sizes a factor of four apart.
  void measure_sizes() {
    bench::Panel panel{"(a + b) / 2 at each size", "the best uniform chunking", 1.03, {}};
    for (std::size_t bytes = mebibyte / 16; bytes <= lesson_.size() * mebibyte; bytes *= 4) {
      const std::string size = size_text(bytes);
      const Job<int> job = average_job(bytes);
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
      summarise("(a + b) / 2, " + size + " in", lesson_.ratio(piped, uniform), panel, plan);
    }
    panels_.push_back(panel);
  }

  void publish() {
    if (panels_.empty()) {
      throw lab::Stop(lab::Status::usage,
                      "--job must be average, pageable, exponentials, slow, budget or sizes");
    }
    lesson_.table(summary_);
    const lab::Device& device = lesson_.device();
    const char* const caveat = device.simulated() ? ": simulated, not measured" : "";
    if (plot_file) bench::write_svg(*plot_file, "The pipeline on " + device.name + caveat, panels_);
  }

 private:
  /// Lets the pipeline finish learning the job, and describes what it chose.
  template <class T>
  static std::string tune(const Job<T>& job, pipeline::Pipeline& pipe) {
    pipeline::Report report = job.run(pipe);
    while (!report.tuned) report = job.run(pipe);
    return pipeline::to_string(report.strategy) +
           (", " + lab::count_of(report.chunks.size(), "chunk"));
  }

  void summarise(const std::string& job, double ratio, const bench::Panel& panel,
                 const std::string& plan) {
    summary_.rows.push_back(
        {job, lab::fixed(ratio, 3) + 'x', lab::fixed(panel.target) + 'x', panel.yardstick, plan});
  }

  lab::Lesson& lesson_;
  std::vector<bench::Panel> panels_;
  lab::Table summary_{"The pipeline and its targets", {"job", "time", "target", "of", "plan"}, {}};
};

void run_jobs(lab::Lesson& lesson) {
  Bench bench(lesson);
  const auto wanted = [](const std::string& label) { return only_job.value_or(label) == label; };

  if (const Target target{"average", "(a + b) / 2", 160 * mebibyte, 1.02}; wanted(target.label)) {
    bench.measure(target, average_job(bench.bytes_for(target)));
  }
  if (const Target target{"pageable", "(a + b) / 2, pageable", 160 * mebibyte, 1.45};
      wanted(target.label)) {
    Job<int> job = average_job(bench.bytes_for(target));
    job.use_pageable_memory();
    bench.measure(target, job);
  }
  if (const Target target{"exponentials", "22 exponentials", 256 * mebibyte, 1.04};
      wanted(target.label)) {
    bench.measure(target, exponentials_job(bench.bytes_for(target)));
  }
  if (const Target target{"slow", "A slow kernel", 256 * mebibyte, 1.03, Yardstick::kernel_alone};
      wanted(target.label)) {
    bench.measure(target, slow_kernel_job(lesson, bench.bytes_for(target)));
  }
  if (Target target{"budget", "", full_size * mebibyte, 1.05}; wanted(target.label)) {
    target.options.device_budget = std::min(256 * mebibyte, bench.bytes_for(target));
    target.options.allow_zero_copy = false;  // That would use no device memory at all.
    target.title = "A budget of " + size_text(target.options.device_budget);
    bench.measure(target, average_job(bench.bytes_for(target)));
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
