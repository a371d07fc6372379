/// @file
/// What the pipeline learns about a job from its first few runs. No CUDA here.
#pragma once

#include <algorithm>
#include <cstddef>

#include "pipeline/plan.hpp"

namespace pipeline::detail {

/// What one element of a job sends over the link.
struct Traffic {
  std::size_t uploads = 0;         ///< Arrays copied to the device.
  std::size_t downloads = 0;       ///< Arrays copied back.
  std::size_t upload_bytes = 0;    ///< Their element sizes, added up.
  std::size_t download_bytes = 0;  ///< Likewise.
  std::size_t halo_bytes = 0;      ///< Uploaded with each chunk, whatever its size.
};

/// How long one chunk spent in each stage.
struct StageTimes {
  std::size_t count = 0;  ///< Elements in that chunk.
  Microseconds upload{};
  Microseconds kernel{};
  Microseconds download{};
};

/// Costs to start from. The speeds are replaced by measurements; the fixed costs stay assumed.
inline Costs assumed_costs(const Traffic& traffic) {
  constexpr Microseconds per_byte{1.0 / 25'000};  // 25 GB/s: PCIe 4.0.
  constexpr Microseconds per_copy{2.5};
  constexpr Microseconds per_call{3.0};
  constexpr Microseconds per_launch{5.0};
  const auto copies = [&](std::size_t arrays, std::size_t bytes) {
    return StageCost{per_byte * static_cast<double>(bytes), per_copy * static_cast<double>(arrays)};
  };
  Costs costs;
  costs.upload = copies(traffic.uploads, traffic.upload_bytes);
  costs.upload.per_chunk += per_byte * static_cast<double>(traffic.halo_bytes);
  costs.download = copies(traffic.downloads, traffic.download_bytes);
  // A kernel as slow as the copies gives equal chunks, which are never far wrong.
  costs.kernel = {std::max(costs.upload.per_element, costs.download.per_element), per_launch};
  costs.issue = per_call * static_cast<double>(traffic.uploads + traffic.downloads + 3);
  costs.handoff = per_launch;
  return costs;
}

/// Steers the runs of one job: first it times the stages and plans from that, then it races the
/// plan against zero-copy, then it keeps the winner. Every run does the user's work exactly once.
class Tuner {
 public:
  static constexpr int timed_runs = 3;   ///< Runs in which one chunk's stages are timed.
  static constexpr int racing_runs = 6;  ///< Runs that take turns between copies and zero-copy.

  Tuner(std::size_t count, const Traffic& traffic, const Limits& limits, bool zero_copy_possible)
      : limits_(limits),
        traffic_(traffic),
        costs_(assumed_costs(traffic)),
        shape_(best_shape(count, costs_, limits)),
        racing_(zero_copy_possible) {}

  /// The chunk sizes that it plans within.
  [[nodiscard]] const Limits& limits() const { return limits_; }

  /// The best shape known so far.
  [[nodiscard]] const Shape& shape() const { return shape_; }

  /// Whether the next run should time its stages and report to learn_stages(), not learn_total().
  [[nodiscard]] bool wants_stage_times() const { return timed_ < timed_runs; }

  /// Whether every later run will be made in the same way.
  [[nodiscard]] bool settled() const { return !wants_stage_times() && !racing_; }

  /// Whether the next run should be zero-copy.
  [[nodiscard]] bool wants_zero_copy() const {
    return settled() ? zero_copy_ < copying_ : raced_ % 2 == 1;
  }

  /// Plans a job of `count` elements again, from the quickest times seen: noise only ever adds.
  void learn_stages(std::size_t count, const StageTimes& times) {
    const Costs assumed = assumed_costs(traffic_);
    const auto learn = [&](StageCost& stage, Microseconds fixed, Microseconds time) {
      const Microseconds speed =
          std::max(time - fixed, time / 4) / static_cast<double>(times.count);
      stage.per_element = timed_ == 0 ? speed : std::min(stage.per_element, speed);
    };
    learn(costs_.upload, assumed.upload.per_chunk, times.upload);
    learn(costs_.kernel, assumed.kernel.per_chunk, times.kernel);
    learn(costs_.download, assumed.download.per_chunk, times.download);
    // Each launch also ends with part of the GPU idle, and a slow kernel idles it for longer.
    constexpr double idle_bytes = 512 * 1024;
    const auto element_bytes = static_cast<double>(traffic_.upload_bytes + traffic_.download_bytes);
    costs_.kernel.per_chunk =
        assumed.kernel.per_chunk + costs_.kernel.per_element * (idle_bytes / element_bytes);
    shape_ = best_shape(count, costs_, limits_);

    // A slow kernel may be reading its data many times, and each time would cross the link.
    constexpr Microseconds launch_jitter{50};
    quick_kernel_ = quick_kernel_ || times.kernel <= times.upload + times.download + launch_jitter;
    if (++timed_ == timed_runs && !quick_kernel_) racing_ = false;
  }

  /// Takes the whole time of the run that was just made as wants_zero_copy() asked.
  void learn_total(std::size_t count, Microseconds time) {
    if (settled()) return;
    Microseconds& best = wants_zero_copy() ? zero_copy_ : copying_;
    best = std::min(best, time / static_cast<double>(count));
    constexpr double hopeless = 2.0;
    ++raced_;
    if (raced_ == racing_runs || (raced_ >= 2 && zero_copy_ > copying_ * hopeless)) racing_ = false;
  }

 private:
  Limits limits_;
  Traffic traffic_;
  Costs costs_;
  Shape shape_;
  bool racing_;
  bool quick_kernel_ = false;
  int timed_ = 0;
  int raced_ = 0;
  Microseconds copying_ = Microseconds::max();    ///< Best time for each element, with copies.
  Microseconds zero_copy_ = Microseconds::max();  ///< The same without.
};

/// Counts within a quarter of each other run alike, so they share a tuner: this keeps the three
/// leading bits of `count`.
constexpr std::size_t size_class(std::size_t count) {
  int dropped = 0;
  while ((count >> dropped) >= 8) ++dropped;
  return count >> dropped << dropped;
}

}  // namespace pipeline::detail
