/// @file
/// The chunk planner: pure arithmetic that decides how to cut a job, with no CUDA in it.
///
/// A job takes as long as its slowest stage, plus the time to bring the first chunk up to that
/// stage, plus the time to take the last chunk on from it, plus a little for every chunk. So the
/// chunks should be small at an end where other stages run alone, and large in between.
/// @see @ref guide-pipeline
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <utility>
#include <vector>

namespace pipeline {

/// The planner's unit of time.
using Microseconds = std::chrono::duration<double, std::micro>;

/// The sizes of a job's chunks in elements, in the order in which they run.
using ChunkSizes = std::vector<std::size_t>;

/// Chunks on the device at once: one in each of the three stages, and one to spare.
inline constexpr std::size_t device_slots = 4;

/// What one stage costs.
/// @see @ref guide-pipeline
struct StageCost {
  Microseconds per_element{};  ///< The part that grows with the chunk.
  Microseconds per_chunk{};    ///< The part that even an empty chunk would pay.

  /// The time that this stage takes over one chunk.
  /// @param count The elements in the chunk.
  /// @return The fixed part plus the part for those elements.
  [[nodiscard]] Microseconds of(std::size_t count) const {
    return per_chunk + per_element * static_cast<double>(count);
  }
};

/// Everything that the planner knows about a job's speed.
/// @see @ref guide-pipeline
struct Costs {
  StageCost upload;        ///< Copying all the inputs to the device.
  StageCost kernel;        ///< The user's work.
  StageCost download;      ///< Copying all the outputs back.
  Microseconds issue{};    ///< The host's time in CUDA calls, for each chunk.
  Microseconds handoff{};  ///< The delay between the end of one stage and the start of the next.
};

/// The chunk sizes that are allowed, in elements. Each is at least 1.
/// @see @ref guide-pipeline
struct Limits {
  std::size_t granule = 1;   ///< Chunks start at multiples of this. At most `largest`.
  std::size_t smallest = 1;  ///< The search tries no smaller chunk.
  std::size_t largest = 1;   ///< No chunk is ever larger.
};

/// The outline of a plan: chunks grow from `edge` to `middle`, and shrink to `edge` again.
/// @see @ref guide-pipeline
struct Shape {
  std::size_t edge = 1;     ///< The size at a tapered end.
  std::size_t middle = 1;   ///< The size at which tapering stops.
  double head_ratio = 1.0;  ///< Each early chunk over the one before it; 1 for no taper.
  double tail_ratio = 1.0;  ///< Each late chunk over the one after it; 1 for no taper.
};

namespace detail {

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return value / divisor + (value % divisor == 0 ? 0 : 1);
}

/// One end of a plan, built from the outside in. Sizes are in granules.
struct Taper {
  double next;
  double ratio;
  ChunkSizes sizes;
};

/// How fast chunks may change size before a `neighbour` stage holds up the `slowest` one.
inline double taper_ratio(Microseconds slowest, Microseconds neighbour) {
  constexpr double safety = 1.2;  // Measured speeds drift, and a stall costs more than a chunk.
  constexpr double gentlest = 1.1;
  constexpr double steepest = 4.0;
  if (slowest >= neighbour * safety * steepest) return steepest;
  const double ratio = slowest / (neighbour * safety);
  return ratio < gentlest ? 1.0 : ratio;
}

/// The tapers that keep the slowest stage busy. An end where it runs first or last needs none.
inline Shape tapers_for(const Costs& costs) {
  const Microseconds upload = costs.upload.per_element;
  const Microseconds kernel = costs.kernel.per_element;
  const Microseconds download = costs.download.per_element;
  Shape shape;
  if (upload >= std::max(kernel, download)) {
    shape.tail_ratio = taper_ratio(upload, std::max(kernel, download));
  } else if (download >= kernel) {
    shape.head_ratio = taper_ratio(download, std::max(upload, kernel));
  } else {
    shape.head_ratio = taper_ratio(kernel, upload);
    shape.tail_ratio = taper_ratio(kernel, download);
  }
  return shape;
}

}  // namespace detail

/// Cuts a job into chunks.
/// @param count The elements in the job.
/// @param shape How the chunks grow and shrink.
/// @param limits The sizes that are allowed.
/// @return Sizes that add up to `count`. None is 0 or above `limits.largest`, and all but the last
/// are whole granules.
[[nodiscard]] inline ChunkSizes cut(std::size_t count, const Shape& shape, const Limits& limits) {
  if (count == 0) return {};
  const std::size_t granules = detail::divide_up(count, limits.granule);
  const std::size_t middle = std::clamp<std::size_t>(
      detail::divide_up(shape.middle, limits.granule), 1, limits.largest / limits.granule);
  const std::size_t edge = std::max<std::size_t>(shape.edge / limits.granule, 1);
  const auto start_taper = [&](double ratio) {
    return detail::Taper{static_cast<double>(ratio > 1.0 ? edge : middle), ratio, {}};
  };

  detail::Taper head = start_taper(shape.head_ratio);
  detail::Taper tail = start_taper(shape.tail_ratio);
  std::size_t left = granules;
  while (true) {
    detail::Taper& end = head.next < tail.next ? head : tail;
    const auto size = static_cast<std::size_t>(end.next);
    if (size >= middle || left < 2 * size) break;
    end.sizes.push_back(size);
    end.next *= end.ratio;
    left -= size;
  }

  ChunkSizes chunks = std::move(head.sizes);
  for (std::size_t pieces = detail::divide_up(left, middle); pieces > 0; --pieces) {
    chunks.push_back(detail::divide_up(left, pieces));
    left -= chunks.back();
  }
  chunks.insert(chunks.end(), tail.sizes.rbegin(), tail.sizes.rend());
  for (std::size_t& size : chunks) size *= limits.granule;
  chunks.back() -= granules * limits.granule - count;
  return chunks;
}

/// Plays the chunks through the three stages on paper.
/// @param chunks The plan, as from cut().
/// @param costs What each stage and each call takes.
/// @return The time from the first call until the last chunk is home.
[[nodiscard]] inline Microseconds predict(const ChunkSizes& chunks, const Costs& costs) {
  Microseconds issued{};
  Microseconds uploaded{};
  Microseconds computed{};
  Microseconds downloaded{};
  std::array<Microseconds, device_slots> slot_free{};
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    const std::size_t count = chunks[index];
    Microseconds& slot = slot_free[index % device_slots];
    uploaded = std::max({uploaded, issued, slot}) + costs.upload.of(count);
    computed = std::max(computed, uploaded + costs.handoff) + costs.kernel.of(count);
    downloaded = std::max(downloaded, computed + costs.handoff) + costs.download.of(count);
    slot = downloaded + costs.handoff;
    issued += costs.issue;
  }
  return downloaded;
}

/// Tries a range of shapes on paper, from one chunk to hundreds.
/// @param count The elements in the job.
/// @param costs What each stage and each call takes.
/// @param limits The sizes that are allowed.
/// @return The shape for which predict() gives the shortest time.
[[nodiscard]] inline Shape best_shape(std::size_t count, const Costs& costs, const Limits& limits) {
  constexpr std::size_t most_chunks_tried = 1024;
  const std::size_t widest = std::clamp<std::size_t>(count, 1, limits.largest);
  const std::size_t narrowest =
      std::min(widest, std::max(limits.smallest, count / most_chunks_tried));

  Shape shape = detail::tapers_for(costs);
  const bool tapers = shape.head_ratio > 1.0 || shape.tail_ratio > 1.0;
  Shape best = shape;
  Microseconds best_time = Microseconds::max();
  for (shape.middle = widest; shape.middle >= narrowest;
       shape.middle -= detail::divide_up(shape.middle, 5)) {
    const std::size_t last_edge = tapers ? std::min(limits.smallest, shape.middle) : shape.middle;
    for (shape.edge = shape.middle; shape.edge >= last_edge; shape.edge /= 2) {
      const Microseconds time = predict(cut(count, shape, limits), costs);
      if (time < best_time) {
        best = shape;
        best_time = time;
      }
    }
  }
  return best;
}

}  // namespace pipeline
