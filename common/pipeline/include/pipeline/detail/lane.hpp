/// @file
/// One array of a job, as bytes: what memory it is in, and which of it travels with a chunk.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

#include "pipeline/arrays.hpp"
#include "pipeline/error.hpp"

namespace pipeline::detail {

/// A chunk's place in its job.
struct Span {
  std::size_t index = 0;
  std::size_t offset = 0;
  std::size_t count = 0;
};

/// The bytes of an array that travel with one chunk.
struct Part {
  std::ptrdiff_t host = 0;  ///< From the array's first element. Padding lies before that.
  std::size_t slot = 0;     ///< From the start of the slot.
  std::size_t bytes = 0;
};

struct Lane {
  Direction way = Direction::in;
  const std::byte* source = nullptr;  ///< The host array if it is uploaded, else null.
  std::byte* destination = nullptr;   ///< The host array if it is downloaded, else null.
  std::size_t value_bytes = 0;
  std::size_t width = 1;
  std::size_t before = 0;
  std::size_t after = 0;
  bool padded = false;
  /// Hands so many chunks' results to the caller.
  std::function<void(const std::byte*, std::size_t)> deliver;

  std::size_t count = 0;          ///< The job's.
  std::size_t element_bytes = 0;  ///< A row's, if the array is cut into chunks.
  std::size_t whole_bytes = 0;    ///< Otherwise, a resident array's or one result's.
  bool pageable = false;          ///< It has to pass through pinned memory.
  bool on_device = false;
  std::byte* mapped = nullptr;  ///< Its address for kernels, if they can use it where it is.
  std::size_t slot_offset = 0;  ///< Where the callable's pointer lies in a slot.

  [[nodiscard]] const std::byte* host() const { return source != nullptr ? source : destination; }
  [[nodiscard]] std::size_t bytes(std::size_t elements) const { return elements * element_bytes; }
  [[nodiscard]] bool goes_up() const { return way == Direction::in || way == Direction::inout; }
  [[nodiscard]] bool comes_down() const {
    return way != Direction::in && way != Direction::resident;
  }

  /// Whether each of its bytes belongs to exactly one chunk.
  [[nodiscard]] bool is_plain() const { return whole_bytes == 0 && before == 0 && after == 0; }

  [[nodiscard]] Part part(const Span& span) const {
    if (whole_bytes > 0) {
      return {static_cast<std::ptrdiff_t>(span.index * whole_bytes), slot_offset, whole_bytes};
    }
    const std::size_t lead = bytes(padded ? before : std::min(before, span.offset));
    const std::size_t tail = padded ? after : std::min(after, count - span.offset - span.count);
    return {static_cast<std::ptrdiff_t>(bytes(span.offset)) - static_cast<std::ptrdiff_t>(lead),
            slot_offset - lead, lead + bytes(span.count + tail)};
  }

  /// The first byte of the host array that the job uses.
  [[nodiscard]] const std::byte* begin() const { return host() + part({0, 0, count}).host; }
  [[nodiscard]] const std::byte* end() const { return begin() + part({0, 0, count}).bytes; }
};

template <class T, Direction Way>
Lane make_lane(Array<T, Way> array) {
  Lane lane;
  lane.way = Way;
  lane.value_bytes = sizeof(T);
  lane.width = array.width;
  if constexpr (Way == Direction::per_chunk) {
    lane.deliver = [array](const std::byte* bytes, std::size_t chunks) {
      const auto* first = reinterpret_cast<const T*>(bytes);
      array.results->assign(first, first + (chunks * array.width));
    };
  } else {
    lane.before = array.before;
    lane.after = array.after;
    lane.padded = array.has_padding;
    if constexpr (Way != Direction::out)
      lane.source = reinterpret_cast<const std::byte*>(array.data);
    if constexpr (Way == Direction::out || Way == Direction::inout) {
      lane.destination = reinterpret_cast<std::byte*>(array.data);
    }
  }
  return lane;
}

[[noreturn]] inline void refuse(std::size_t lane, const std::string& reason) {
  throw std::invalid_argument("pipeline: array " + std::to_string(lane + 1) + " " + reason);
}

/// Works out an array's sizes, and refuses those so large that sums of them could overflow.
inline void measure(Lane& lane, std::size_t index, std::size_t count) {
  const auto limit = [&](std::size_t number, std::size_t bytes, const char* what,
                         const char* name) {
    constexpr std::size_t most_bytes = std::size_t{1} << 50;
    if (number <= most_bytes / bytes) return;
    refuse(index,
           "cannot have " + std::to_string(number) + what + "; is the " + name + " negative?");
  };
  if (lane.width == 0) refuse(index, "has a width or a size of 0");
  limit(lane.width, lane.value_bytes, " values", "width or the size");
  lane.count = count;
  if (lane.way == Direction::resident || lane.way == Direction::per_chunk) {
    lane.whole_bytes = lane.width * lane.value_bytes;
    return;
  }
  lane.element_bytes = lane.width * lane.value_bytes;
  limit(count, lane.element_bytes, " elements", "count");
  limit(std::max(lane.before, lane.after), lane.element_bytes, " rows of halo", "halo");
}

/// Tells one allocation or registered range from another. Only the driver's API can, and its call
/// is looked up so that programs need not link the driver.
inline unsigned long long allocation_of(const std::byte* pinned) {
  static const auto ask = [] {
    void* call = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t status = cudaGetDriverEntryPointByVersion("cuPointerGetAttribute", &call,
                                                                12000, cudaEnableLegacyStream);
#else
    const cudaError_t status =
        cudaGetDriverEntryPoint("cuPointerGetAttribute", &call, cudaEnableLegacyStream);
#endif
    check(status, "finding the driver's calls");
    return reinterpret_cast<decltype(&cuPointerGetAttribute)>(call);
  }();
  unsigned long long id = 0;
  const auto address = reinterpret_cast<std::uintptr_t>(pinned);
  check(static_cast<cudaError_t>(ask(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address)),
        "looking up an array");
  return id;
}

/// Asks CUDA what kind of memory an array is in. It counts as pinned only if it is in one piece:
/// CUDA refuses a copy across an edge, and a kernel would fault in a gap.
inline void locate(Lane& lane, std::size_t index) {
  if (lane.way == Direction::per_chunk) return;
  if (lane.host() == nullptr) refuse(index, "is a null pointer");
  cudaPointerAttributes first{};
  cudaPointerAttributes last{};
  check(cudaPointerGetAttributes(&first, lane.begin()), "looking up an array");
  check(cudaPointerGetAttributes(&last, lane.end() - 1), "looking up an array");
  if (first.type == cudaMemoryTypeManaged) refuse(index, "is managed memory; prefetch it instead");
  lane.on_device = first.type == cudaMemoryTypeDevice;
  if (lane.way == Direction::resident) return;
  if (lane.on_device) refuse(index, "is in device memory; pass a host array, or use resident()");
  lane.pageable = first.type != cudaMemoryTypeHost || last.type != cudaMemoryTypeHost ||
                  allocation_of(lane.begin()) != allocation_of(lane.end() - 1);
  const bool aligned = reinterpret_cast<std::uintptr_t>(first.devicePointer) % chunk_alignment == 0;
  if (!lane.pageable && aligned && lane.is_plain()) {
    lane.mapped = static_cast<std::byte*>(first.devicePointer);
  }
}

/// Whether a download into one of the two arrays changes the other.
inline bool collide(const Lane& a, const Lane& b) {
  if (a.host() == nullptr || b.host() == nullptr) return false;
  if (a.destination == nullptr && b.destination == nullptr) return false;
  const std::less<> before;
  return before(a.begin(), b.end()) && before(b.begin(), a.end());
}

}  // namespace pipeline::detail
