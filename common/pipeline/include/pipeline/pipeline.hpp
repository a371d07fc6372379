/// @file
/// Streams host arrays through a kernel and back, with the copies and the kernel overlapped.
///
/// @code
/// pipeline::Pipeline pipe;
/// const auto launch = [](pipeline::Chunk chunk, const float* x, float* y) {
///   square<<<(chunk.count + 255) / 256, 256, 0, chunk.stream>>>(x, y, chunk.count);
/// };
/// pipe.run(count, launch, pipeline::in(x), pipeline::out(y));
/// @endcode
/// @see @ref guide-pipeline
#pragma once

#include <cuda_runtime.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "pipeline/arrays.hpp"
#include "pipeline/detail/identity.hpp"
#include "pipeline/detail/job.hpp"
#include "pipeline/detail/stages.hpp"
#include "pipeline/detail/staging.hpp"
#include "pipeline/detail/tuner.hpp"
#include "pipeline/error.hpp"
#include "pipeline/plan.hpp"

namespace pipeline {

/// What a pipeline may use.
/// @see @ref guide-pipeline
struct Options {
  /// The most device memory that it holds, in bytes. The data may be any amount larger.
  std::size_t device_budget = std::size_t{256} << 20;
  /// Threads that copy pageable arrays, counting the caller. 0 means one for each core, up to 16.
  unsigned staging_threads = 0;
  /// Whether kernels may be given pinned host arrays directly, where that proves faster.
  bool allow_zero_copy = true;
};

/// The ways in which a job can be run.
enum class Strategy : std::uint8_t {
  one_stream,     ///< Too small to split: upload, kernel and download, one after the other.
  three_streams,  ///< Chunks pass through an upload, a compute and a download stream.
  zero_copy,      ///< The kernel reads and writes the pinned host arrays over the link.
};

/// Puts a strategy into words.
/// @param strategy Usually Report::strategy.
/// @return "one stream", "three streams" or "zero-copy".
[[nodiscard]] constexpr const char* to_string(Strategy strategy) {
  if (strategy == Strategy::one_stream) return "one stream";
  return strategy == Strategy::three_streams ? "three streams" : "zero-copy";
}

/// How a job was run.
/// @see @ref guide-pipeline
struct Report {
  Strategy strategy = Strategy::one_stream;  ///< The way that was chosen.
  ChunkSizes chunks;                         ///< The elements in each chunk.
  bool staged = false;                       ///< Pageable arrays passed through pinned memory.
  bool tuned = true;  ///< False while the pipeline is still timing and trying out this job.
};

/// Owns the streams, events, buffers and threads, and what it has learnt about each job. Keep one
/// and call run() many times, from one thread at a time. One that was moved from is like a new one.
/// @see @ref guide-pipeline
class Pipeline {
 public:
  /// Makes a pipeline for the current device. Memory and threads come with the first run.
  /// @param options The memory and threads that it may use.
  /// @throws CudaError if there is no usable device.
  /// @throws std::invalid_argument for more than 1024 staging threads.
  explicit Pipeline(const Options& options = {}) : options_(options) {
    constexpr unsigned most_threads = 1024;
    if (options.staging_threads > most_threads) {
      throw std::invalid_argument("pipeline: staging_threads is " +
                                  std::to_string(options.staging_threads) + "; the most is " +
                                  std::to_string(most_threads));
    }
  }

  /// Runs elements 0 to `count` - 1 of `arrays` through the device, and returns when the outputs
  /// are complete.
  ///
  /// @tparam Launch The callable's type. It tells one job from another, for tuning.
  /// @tparam Ts The arrays' element types.
  /// @tparam Ways The arrays' directions.
  /// @param count The number of elements, or rows, in every array that is cut into chunks. With 0,
  /// nothing runs.
  /// @param launch Called as `launch(chunk, pointers...)` once for each Chunk, in order, on this
  /// thread, with one device pointer for each array. It must queue its work in `chunk.stream` and
  /// should not wait.
  /// @param arrays One or more of in(), out() and inout(), and any of resident() and per_chunk().
  /// The inputs must be complete.
  /// @return The strategy and the chunks that were used.
  /// @throws std::logic_error if another device is current, or `launch` uses this pipeline.
  /// @throws std::invalid_argument before any work, for an unusable array, budget or callable.
  /// @throws CudaError if a CUDA call or a launch fails. What `launch` throws is passed on. Nothing
  /// is then in flight, and the outputs are partly written.
  template <class Launch, class... Ts, Direction... Ways>
  Report run(std::size_t count, Launch&& launch, Array<Ts, Ways>... arrays) {
    static_assert(((Ways != Direction::resident && Ways != Direction::per_chunk) || ...),
                  "give at least one of in(), out() and inout()");
    static_assert(std::is_invocable_v<Launch&, const Chunk&, Ts*...>,
                  "the callable takes a pipeline::Chunk, then `const T*` for each in() or "
                  "resident() and `T*` for each other array, in the arrays' order");
    detail::Job job;
    job.count = count;
    job.lanes = {detail::make_lane(arrays)...};
    job.identity = {detail::number_of<std::decay_t<Launch>, Array<Ts, Ways>...>(),
                    detail::code_of(launch)};
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    // The caller's cudaMemset then goes to a stream that the pipeline's streams do not wait for.
    detail::check(cudaStreamSynchronize(cudaStreamPerThread), "work queued before this run");
#endif
    // Captured as a std::function: CUDA 12.8 warns about the visibility of a captured lambda.
    const std::function<void(const Chunk&, Ts*...)> typed = std::ref(launch);
    job.launch = [&typed](const Chunk& chunk, void* const* addresses) {
      call<Ts...>(typed, chunk, addresses, std::index_sequence_for<Ts...>{});
    };
    return run_job(job);
  }

  /// Forgets all timings. Call it when the same callable starts to do much more or less work.
  void retune() {
    refuse_if_running();
    tuners_.clear();
  }

  /// The device memory held now.
  /// @return Its size in bytes; never above Options::device_budget.
  [[nodiscard]] std::size_t device_bytes() const { return stages_ ? stages_->device_bytes() : 0; }

  /// The pinned memory held now, for staging and for the chunks' results.
  /// @return Its size in bytes; 0 until a job has a pageable array or results.
  [[nodiscard]] std::size_t pinned_bytes() const {
    return (staging_ ? staging_->pinned_bytes() : 0) + (stages_ ? stages_->pinned_bytes() : 0);
  }

 private:
  /// A job's identity, size class, its arrays' shapes, and whether it is staged and could be
  /// zero-copy.
  using JobKey = std::tuple<detail::Identity, std::size_t, std::vector<std::size_t>, bool, bool>;

  template <class... Ts, class Launch, std::size_t... Index>
  static void call(Launch& launch, const Chunk& chunk, void* const* addresses,
                   std::index_sequence<Index...> /*unused*/) {
    launch(chunk, static_cast<Ts*>(addresses[Index])...);
  }

  static int current_device() {
    int device = 0;
    detail::check(cudaGetDevice(&device), "finding the current device");
    return device;
  }

  void refuse_if_running() const {
    if (running_) throw std::logic_error("pipeline: a callable cannot use its own pipeline");
  }

  Report run_job(detail::Job& job) {
    refuse_if_running();
    if (job.count == 0) return deliver(job, {});
    detail::check(cudaGetLastError(), "a CUDA call made before this run");
    if (const int device = current_device(); device != device_) {
      throw std::logic_error("pipeline: made for device " + std::to_string(device_) +
                             ", but the current device is " + std::to_string(device));
    }
    detail::inspect(job);
    job.resident_bytes = detail::lay_out_residents(job);
    if (!stages_) stages_ = std::make_unique<detail::Stages>();  // After a move.
    running_ = true;
    try {
      Report report = deliver(job, tune_and_run(job));
      running_ = false;
      return report;
    } catch (...) {
      // The caller's arrays may be about to go out of scope: nothing must still be using them.
      stages_->abandon();
      if (staging_) staging_->finish();
      running_ = false;
      throw;
    }
  }

  static Report deliver(const detail::Job& job, Report report) {
    for (const detail::Lane& lane : job.lanes) {
      if (lane.deliver) lane.deliver(lane.destination, report.chunks.size());
    }
    return report;
  }

  Report tune_and_run(detail::Job& job) {
    const Limits limits = detail::limits_of(job, options_.device_budget);
    detail::Tuner& tuner = tuner_for(job, limits);
    Report report;
    report.staged = job.staged;
    report.tuned = tuner.settled();
    if (tuner.wants_zero_copy()) {
      report.strategy = Strategy::zero_copy;
      report.chunks = cut(job.count, Shape{limits.largest, limits.largest}, limits);
      run_zero_copy(job, report.chunks, tuner);
    } else {
      report.chunks = cut(job.count, tuner.shape(), limits);
      report.strategy = report.chunks.size() == 1 ? Strategy::one_stream : Strategy::three_streams;
      run_with_copies(job, report.chunks, tuner);
    }
    return report;
  }

  detail::Tuner& tuner_for(const detail::Job& job, const Limits& limits) {
    const bool zero_copy =
        options_.allow_zero_copy && job.mappable && detail::keeps_alignment(job, limits);
    std::vector<std::size_t> shapes{job.resident_bytes};
    for (const detail::Lane& lane : job.lanes)
      shapes.insert(shapes.end(), {lane.width, lane.before, lane.after});
    const JobKey key{job.identity, detail::size_class(job.count), shapes, job.staged, zero_copy};
    return tuners_.try_emplace(key, job.count, detail::traffic_of(job), limits, zero_copy)
        .first->second;
  }

  void run_zero_copy(detail::Job& job, const ChunkSizes& chunks, detail::Tuner& tuner) {
    const auto start = std::chrono::steady_clock::now();
    stages_->issue_zero_copy(job, detail::spans_of(chunks));
    stages_->finish();
    tuner.learn_total(job.count, std::chrono::steady_clock::now() - start);
  }

  void run_with_copies(detail::Job& job, const ChunkSizes& chunks, detail::Tuner& tuner) {
    const std::optional<std::size_t> timed =
        tuner.wants_stage_times() ? std::optional(chunk_to_time(chunks)) : std::nullopt;
    detail::SlotSize slot_size;
    slot_size.most = detail::lay_out_slot(job, tuner.limits().largest);
    slot_size.needed = detail::lay_out_slot(job, *std::max_element(chunks.begin(), chunks.end()));
    stages_->begin(job, chunks.size(), slot_size, timed);
    if (job.staged) staging().begin(chunks.size(), slot_size);

    const auto start = std::chrono::steady_clock::now();
    const std::vector<detail::Span> spans = detail::spans_of(chunks);
    if (job.staged) {
      staging().run(job, spans, *stages_);
    } else {
      for (const detail::Span& span : spans) stages_->issue(job, span, nullptr);
    }
    stages_->finish();

    if (timed) {
      tuner.learn_stages(job.count, stages_->times(chunks[*timed]));
    } else {
      tuner.learn_total(job.count, std::chrono::steady_clock::now() - start);
    }
  }

  /// The largest chunk but the first, which has the link to itself and may have to load the kernel.
  static std::size_t chunk_to_time(const ChunkSizes& chunks) {
    if (chunks.size() == 1) return 0;
    return static_cast<std::size_t>(std::max_element(chunks.begin() + 1, chunks.end()) -
                                    chunks.begin());
  }

  detail::Staging& staging() {
    if (!staging_) {
      cpu_set_t cores[8] = {};  // Those that this process may use, not all that the machine has.
      sched_getaffinity(0, sizeof cores, cores);
      const unsigned automatic = std::clamp(CPU_COUNT_S(sizeof cores, cores), 1, 16);
      staging_ = std::make_unique<detail::Staging>(
          options_.staging_threads == 0 ? automatic : options_.staging_threads);
    }
    return *staging_;
  }

  Options options_;
  int device_ = current_device();
  std::unique_ptr<detail::Stages> stages_ = std::make_unique<detail::Stages>();
  std::unique_ptr<detail::Staging> staging_;
  std::map<JobKey, detail::Tuner> tuners_;
  bool running_ = false;
};

}  // namespace pipeline
