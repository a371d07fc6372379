/// @file
/// One call of the pipeline with its types stripped off: the checks on its arrays, and their
/// layout.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "pipeline/arrays.hpp"
#include "pipeline/detail/identity.hpp"
#include "pipeline/detail/tuner.hpp"
#include "pipeline/error.hpp"
#include "pipeline/plan.hpp"

namespace pipeline::detail {

/// One array of a job, as bytes.
struct Lane {
  const std::byte* source = nullptr;  ///< The host array if it is uploaded, else null.
  std::byte* destination = nullptr;   ///< The host array if it is downloaded, else null.
  std::size_t element_bytes = 0;
  bool pageable = false;        ///< It has to pass through pinned memory.
  std::byte* mapped = nullptr;  ///< Its address for kernels, if they can use it where it is.
  std::size_t slot_offset = 0;  ///< Where its chunk lies in a slot.

  [[nodiscard]] const std::byte* host() const { return source != nullptr ? source : destination; }
  [[nodiscard]] std::size_t bytes(std::size_t count) const { return count * element_bytes; }
};

template <class T, Direction Way>
Lane make_lane(Array<T, Way> array) {
  Lane lane;
  lane.element_bytes = sizeof(T);
  if constexpr (Way != Direction::out) lane.source = reinterpret_cast<const std::byte*>(array.data);
  if constexpr (Way != Direction::in) lane.destination = reinterpret_cast<std::byte*>(array.data);
  return lane;
}

/// Everything that one call asks for.
struct Job {
  std::size_t count = 0;
  std::vector<Lane> lanes;
  /// Calls the user's callable, given one device address for each lane.
  std::function<void(const Chunk&, void* const*)> launch;
  Identity identity;     ///< The same for calls with the same callable and array types.
  bool staged = false;   ///< Some array is pageable.
  bool mappable = true;  ///< Kernels could work on all the host arrays directly.
};

[[noreturn]] inline void refuse(std::size_t lane, const std::string& reason) {
  throw std::invalid_argument("pipeline: array " + std::to_string(lane + 1) + " " + reason);
}

/// Asks CUDA what kind of memory an array is in. Both ends count: part of it may be registered.
inline void locate(Lane& lane, std::size_t index, std::size_t count) {
  if (lane.host() == nullptr) refuse(index, "is a null pointer");
  if (count > PTRDIFF_MAX / lane.element_bytes) {
    refuse(index, "cannot have " + std::to_string(count) + " elements; is the count negative?");
  }
  cudaPointerAttributes first{};
  cudaPointerAttributes last{};
  check(cudaPointerGetAttributes(&first, lane.host()), "looking up an array");
  check(cudaPointerGetAttributes(&last, lane.host() + lane.bytes(count) - 1),
        "looking up an array");
  if (first.type == cudaMemoryTypeDevice) refuse(index, "is in device memory; pass a host array");
  if (first.type == cudaMemoryTypeManaged) refuse(index, "is managed memory; prefetch it instead");
  lane.pageable = first.type != cudaMemoryTypeHost || last.type != cudaMemoryTypeHost;
  const bool aligned = reinterpret_cast<std::uintptr_t>(first.devicePointer) % chunk_alignment == 0;
  if (!lane.pageable && aligned) lane.mapped = static_cast<std::byte*>(first.devicePointer);
}

/// Whether a download into one of the two arrays changes the other.
inline bool collide(const Lane& a, const Lane& b, std::size_t count) {
  if (a.destination == nullptr && b.destination == nullptr) return false;
  const std::less<> before;
  return before(a.host(), b.host() + b.bytes(count)) && before(b.host(), a.host() + a.bytes(count));
}

/// Checks the arrays and fills in what kind of memory they are.
inline void inspect(Job& job) {
  for (std::size_t index = 0; index < job.lanes.size(); ++index) {
    Lane& lane = job.lanes[index];
    locate(lane, index, job.count);
    job.staged = job.staged || lane.pageable;
    job.mappable = job.mappable && lane.mapped != nullptr;
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      const Lane& other = job.lanes[earlier];
      if (!collide(lane, other, job.count)) continue;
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
    if (lane.source != nullptr) {
      ++traffic.uploads;
      traffic.upload_bytes += lane.element_bytes;
    }
    if (lane.destination != nullptr) {
      ++traffic.downloads;
      traffic.download_bytes += lane.element_bytes;
    }
  }
  return traffic;
}

/// The chunk sizes that fit in `device_budget` bytes.
inline Limits limits_of(const Job& job, std::size_t device_budget) {
  constexpr std::size_t smallest_useful_bytes = std::size_t{64} << 10;
  constexpr std::size_t largest_staged_bytes = std::size_t{6} << 20;  // Pinning memory is slow.
  std::size_t element_bytes = 0;
  std::size_t common_factor = chunk_alignment;
  for (const Lane& lane : job.lanes) {
    element_bytes += lane.element_bytes;
    common_factor = std::gcd(common_factor, lane.element_bytes);
  }
  const std::size_t padding = job.lanes.size() * chunk_alignment;
  const std::size_t least_budget = device_slots * (padding + element_bytes);
  if (element_bytes == 0 || device_budget < least_budget) {
    throw std::invalid_argument("pipeline: a device_budget of " + std::to_string(device_budget) +
                                " bytes is too small; these arrays need at least " +
                                std::to_string(least_budget));
  }
  Limits limits;
  limits.largest = (device_budget / device_slots - padding) / element_bytes;
  if (job.staged) {
    limits.largest = std::min(limits.largest, divide_up(largest_staged_bytes, element_bytes));
  }
  limits.smallest = divide_up(smallest_useful_bytes, element_bytes);
  // Copies are quickest between aligned addresses, so chunks start at them where there is room.
  const std::size_t aligned_granule = chunk_alignment / common_factor;
  limits.granule = aligned_granule <= limits.largest ? aligned_granule : 1;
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
    lane.slot_offset = bytes;
    bytes += divide_up(lane.bytes(capacity), chunk_alignment) * chunk_alignment;
  }
  return bytes;
}

/// A chunk's place in its job.
struct Span {
  std::size_t index = 0;
  std::size_t offset = 0;
  std::size_t count = 0;
};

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
