/// @file
/// Two more stages for pageable arrays: into a ring of pinned slots before the upload, and out of
/// it after the download.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "pipeline/detail/copy_crew.hpp"
#include "pipeline/detail/job.hpp"
#include "pipeline/detail/resources.hpp"
#include "pipeline/detail/stages.hpp"

namespace pipeline::detail {

/// The pinned ring and the threads that fill and empty it. Those make no CUDA call.
class Staging {
 public:
  explicit Staging(unsigned threads) : crew_(threads) {}

  void begin(std::size_t chunks, SlotSize slot_size) {
    ring_.arrange(std::min(chunks, slots), slot_size);
  }

  /// Runs every chunk. Each step starts to fill one slot, issues a chunk that was filled earlier,
  /// and starts to empty a still earlier one, so the crew and the device both have work waiting.
  void run(const Job& job, const std::vector<Span>& spans, Stages& stages) {
    for (std::size_t step = 0; step < spans.size() + issue_lag + empty_lag; ++step) {
      const auto behind = [&](std::size_t lag) {
        return step >= lag && step - lag < spans.size() ? &spans[step - lag] : nullptr;
      };
      if (const Span* span = behind(0)) {
        crew_.finish(batch_of(*span));  // The slot's last chunk has left it.
        start_filling(job, *span);
      }
      if (const Span* span = behind(issue_lag)) {
        crew_.finish(batch_of(*span));
        stages.issue(job, *span, ring_.slot(span->index));
      }
      if (const Span* span = behind(issue_lag + empty_lag)) {
        stages.wait_for(*span);
        start_emptying(job, *span);
      }
    }
    finish();
  }

  /// Blocks until the crew has nothing left to copy.
  void finish() {
    for (const CopyCrew::Batch& batch : batches_) crew_.finish(batch);
  }

  [[nodiscard]] std::size_t pinned_bytes() const { return ring_.capacity(); }

 private:
  static constexpr std::size_t issue_lag = 3;
  static constexpr std::size_t empty_lag = device_slots - 1;
  static constexpr std::size_t slots = 8;
  static_assert(slots > issue_lag + empty_lag, "a slot must be emptied before it is filled again");

  CopyCrew::Batch& batch_of(const Span& span) { return batches_[span.index % slots]; }

  void start_filling(const Job& job, const Span& span) {
    for (const Lane& lane : job.lanes) {
      if (!lane.pageable || !lane.goes_up()) continue;
      const Part part = lane.part(span);
      crew_.submit(batch_of(span), ring_.slot(span.index) + part.slot, lane.source + part.host,
                   part.bytes);
    }
  }

  void start_emptying(const Job& job, const Span& span) {
    for (const Lane& lane : job.lanes) {
      if (!lane.pageable || !lane.comes_down()) continue;
      const Part part = lane.part(span);
      crew_.submit(batch_of(span), lane.destination + part.host, ring_.slot(span.index) + part.slot,
                   part.bytes);
    }
  }

  Ring<PinnedMemory> ring_;
  std::array<CopyCrew::Batch, slots> batches_{};
  CopyCrew crew_;
};

}  // namespace pipeline::detail
