/// @file
/// One call of the pipeline with its types stripped off: the checks on its arrays, and their
/// layout.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "pipeline/arrays.hpp"
#include "pipeline/detail/identity.hpp"
#include "pipeline/detail/lane.hpp"
#include "pipeline/detail/tuner.hpp"
#include "pipeline/plan.hpp"

namespace pipeline::detail {

/// Everything that one call asks for.
struct Job {
  std::size_t count = 0;
  std::vector<Lane> lanes;  ///< In the callable's order.
  /// Calls the user's callable, given one device address for each lane.
  std::function<void(const Chunk&, void* const*)> launch;
  Identity identity;               ///< The same for calls with the same callable and array types.
  std::size_t resident_bytes = 0;  ///< The device memory that resident arrays take.
  bool staged = false;             ///< Some array is pageable.
  bool mappable = true;  ///< Kernels could work directly on all the arrays but the results.
};

/// Checks the arrays and fills in what kind of memory they are.
inline void inspect(Job& job) {
  for (std::size_t index = 0; index < job.lanes.size(); ++index) {
    Lane& lane = job.lanes[index];
    measure(lane, index, job.count);
    locate(lane, index);
    job.staged = job.staged || lane.pageable;
    job.mappable = job.mappable && (lane.mapped != nullptr || lane.way == Direction::per_chunk);
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      const Lane& other = job.lanes[earlier];
      if (!collide(lane, other)) continue;
      if (!lane.is_plain() || !other.is_plain()) {
        refuse(index, "overlaps array " + std::to_string(earlier + 1) +
                          "; an input that has a halo or is resident needs a separate output");
      }
      // An output exactly on top of an input is safe: a chunk overwrites only what it has sent.
      if (lane.host() != other.host() || lane.element_bytes != other.element_bytes ||
          (lane.destination != nullptr && other.destination != nullptr)) {
        refuse(index, "overlaps array " + std::to_string(earlier + 1) +
                          "; an output may only lie exactly on an input of the same element size");
      }
      job.mappable = false;  // The kernel is promised separate arrays.
    }
  }
}

inline Traffic traffic_of(const Job& job) {
  Traffic traffic;
  for (const Lane& lane : job.lanes) {
    if (lane.goes_up()) {
      ++traffic.uploads;
      traffic.upload_bytes += lane.element_bytes;
      traffic.halo_bytes += lane.bytes(lane.before + lane.after);
    }
    if (lane.comes_down()) {
      ++traffic.downloads;
      traffic.download_bytes += lane.element_bytes;
    }
  }
  return traffic;
}

inline std::size_t aligned(std::size_t bytes) {
  return divide_up(bytes, chunk_alignment) * chunk_alignment;
}

/// Gives each resident array that is uploaded its place before the slots, and returns their size.
inline std::size_t lay_out_residents(Job& job) {
  std::size_t bytes = 0;
  for (Lane& lane : job.lanes) {
    if (lane.way != Direction::resident || lane.on_device) continue;
    lane.slot_offset = bytes;
    bytes += aligned(lane.whole_bytes);
  }
  return bytes;
}

/// The chunk sizes that fit in `device_budget` bytes.
inline Limits limits_of(const Job& job, std::size_t device_budget) {
  constexpr std::size_t smallest_useful_bytes = std::size_t{64} << 10;
  constexpr std::size_t largest_staged_bytes = std::size_t{6} << 20;  // Pinning memory is slow.
  std::size_t element_bytes = 0;
  std::size_t common_factor = chunk_alignment;
  std::size_t padding = 0;  // What a slot holds whatever its chunk's size.
  for (const Lane& lane : job.lanes) {
    if (lane.way == Direction::resident) continue;
    padding += chunk_alignment + aligned(lane.bytes(lane.before)) + lane.bytes(lane.after) +
               lane.whole_bytes;
    element_bytes += lane.element_bytes;
    common_factor = std::gcd(common_factor, lane.element_bytes);
  }
  const std::size_t least_budget = job.resident_bytes + (device_slots * (padding + element_bytes));
  if (element_bytes == 0 || device_budget < least_budget) {
    throw std::invalid_argument("pipeline: a device_budget of " + std::to_string(device_budget) +
                                " bytes is too small; these arrays need at least " +
                                std::to_string(least_budget));
  }
  Limits limits;
  limits.largest = ((device_budget - job.resident_bytes) / device_slots - padding) / element_bytes;
  if (job.staged) {
    limits.largest = std::min(limits.largest, divide_up(largest_staged_bytes, element_bytes));
  }
  limits.smallest = divide_up(smallest_useful_bytes, element_bytes);
  // Copies are quickest between aligned addresses, so chunks start at them where there is room.
  const std::size_t aligned_granule = chunk_alignment / common_factor;
  // For long rows of an odd length, that would leave too few chunks.
  constexpr std::size_t largest_granule_bytes = std::size_t{1} << 20;
  const bool has_room =
      aligned_granule <= std::min(limits.largest, largest_granule_bytes / element_bytes);
  limits.granule = has_room ? aligned_granule : 1;
  return limits;
}

/// Whether every chunk cut within these limits starts at an aligned place in every host array.
inline bool keeps_alignment(const Job& job, const Limits& limits) {
  return std::all_of(job.lanes.begin(), job.lanes.end(), [&](const Lane& lane) {
    return lane.bytes(limits.granule) % chunk_alignment == 0;
  });
}

/// Gives each array its place in a slot for `capacity` elements, and returns the slot's size.
inline std::size_t lay_out_slot(Job& job, std::size_t capacity) {
  std::size_t bytes = 0;
  for (Lane& lane : job.lanes) {
    if (lane.way == Direction::resident) continue;
    lane.slot_offset = bytes + aligned(lane.bytes(lane.before));
    bytes = lane.slot_offset + aligned(lane.bytes(capacity + lane.after) + lane.whole_bytes);
  }
  return bytes;
}

inline std::vector<Span> spans_of(const ChunkSizes& chunks) {
  std::vector<Span> spans;
  spans.reserve(chunks.size());
  std::size_t offset = 0;
  for (const std::size_t count : chunks) {
    spans.push_back({spans.size(), offset, count});
    offset += count;
  }
  return spans;
}

}  // namespace pipeline::detail
