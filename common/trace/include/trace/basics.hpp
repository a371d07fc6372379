/// @file
/// The small value types that every record of a trace is made of.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "trace/optional.hpp"
#include "trace/shared.hpp"

namespace streams::trace {

/// A duration, or a moment on the one clock that all records of a trace share. Never negative.
using Time = std::chrono::nanoseconds;

/// A stretch of time.
struct Interval {
  Time start{};
  Time end{};

  [[nodiscard]] constexpr Time duration() const { return end - start; }
};

/// @name Identifiers
/// A producer picks any numbers that are unique within its file, and never uses one twice: a new
/// stream at an old handle gets a new id. After normalize(), an id is its record's index.
/// @{
enum class ProcessId : std::uint32_t {};
enum class ThreadId : std::uint32_t {};
enum class DeviceId : std::uint32_t {};  ///< The CUDA device ordinal.
enum class StreamId : std::uint32_t {};
enum class EventId : std::uint32_t {};
enum class GraphId : std::uint32_t {};
enum class AllocationId : std::uint32_t {};
enum class SiteId : std::uint32_t {};
enum class CallId : std::uint32_t {};  ///< Grows in the order in which a process entered its calls.
/// @}

/// The number behind an identifier.
template <typename Id, typename = std::enable_if_t<std::is_enum_v<Id>>>
[[nodiscard]] constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

/// Immutable text whose copies share one buffer.
class Name {
 public:
  Name() = default;
  // NOLINTBEGIN(google-explicit-constructor): a Name stands in for a string.
  Name(std::string text) : text_(std::move(text)) {}
  Name(std::string_view text) : Name(std::string(text)) {}
  Name(const char* text) : Name(std::string(text)) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] std::string_view view() const {
    return text_.get() != nullptr ? *text_.get() : std::string_view();
  }
  [[nodiscard]] std::string str() const { return std::string(view()); }
  [[nodiscard]] bool empty() const { return view().empty(); }

  friend bool operator==(const Name& a, const Name& b) {
    return a.text_.get() == b.text_.get() || a.view() == b.view();
  }
  friend bool operator!=(const Name& a, const Name& b) { return !(a == b); }

 private:
  Shared<std::string> text_;
};

/// Where bytes live. Registered host memory is Pinned; arrays and symbols are Device.
enum class MemoryKind : std::uint8_t { Unknown, Pageable, Pinned, Device, Managed };

/// What is done to some bytes.
enum class AccessMode : std::uint8_t {
  Read,
  Write,    ///< Written, and perhaps read too.
  Unknown,  ///< Read or written: a kernel's non-const pointer argument.
  Free,     ///< Given back by the host with `free`, `delete` or `munmap`.
};

/// How far an Access can be trusted.
enum class Certainty : std::uint8_t {
  Exact,  ///< These bytes were touched.
  /// On a GPU: a kernel was handed this address, and `bytes` reaches to the end of the allocation.
  /// On the simulator: a scatter touched the first and the last of these bytes, and some between.
  Possible,
};

/// What sets an access apart. The usual volatile or atomic one is a read that looks at a flag or a
/// counter, or an atomic update.
enum class Manner : std::uint8_t {
  Usual,
  Store,      ///< A volatile write. Unlike two atomic updates, two of these do not commute.
  Exchange,   ///< The read within an atomic update whose result is used, as when taking a lock.
  Tensor,     ///< Of one of PyTorch's tensors: even if only Possible, its first byte is touched.
  NewTensor,  ///< The first write to a block that PyTorch's allocator has just handed out.
  Early,      ///< By a programmatic launch, before its `cudaGridDependencySynchronize`.
};

/// Tells who could have seen what: an access with a smaller tick happened first. The count goes up
/// only around volatile and atomic accesses and locks, so in most programs every tick is 0.
using Tick = std::uint64_t;

/// `count` runs of `bytes` bytes, `stride` apart, in the address space of one process.
struct Access {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  AccessMode mode = AccessMode::Read;
  Certainty certainty = Certainty::Exact;
  bool synchronizing = false;  ///< Atomic or volatile.
  Manner manner = Manner::Usual;
  std::uint32_t count = 1;
  std::uint64_t stride = 0;
  Tick tick = 0;  ///< In an Operation. A HostAction has one for all its accesses.

  /// Just past the last run.
  [[nodiscard]] constexpr std::uint64_t end() const {
    return address + ((count - 1) * stride) + bytes;
  }
};

}  // namespace streams::trace
