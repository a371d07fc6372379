/// @file
/// The kinds of work that a stream or a graph can hold.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "model/routes.hpp"
#include "sim/launch.hpp"
#include "trace/activity.hpp"
#include "trace/resources.hpp"
#include "tracing/stacks.hpp"

namespace streams::sim {

/// `height` rows of `width` bytes, `pitch` apart.
struct Region {
  std::byte* address = nullptr;
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t pitch = 0;

  /// The bytes in the rows.
  [[nodiscard]] std::size_t bytes() const { return width * height; }
  /// The rows as addresses.
  [[nodiscard]] Run run() const {
    const auto begin = reinterpret_cast<std::uintptr_t>(address);
    return height > 1 && pitch != width ? Run{begin, width, pitch, height} : Run{begin, bytes()};
  }
  /// Where row `index` begins.
  [[nodiscard]] std::byte* row(std::size_t index) const { return address + index * pitch; }
};

/// Holds a place in a stream and takes no time: a wait, an event, an allocation.
struct Marker {
  bool timestamp = false;        ///< A timing event, which has to go through a connection.
  std::function<void()> action;  ///< Optional; runs when the stream gets here.
};

/// A kernel launch.
struct KernelTask {
  Launch launch;
  int blocks_per_multiprocessor = 1;
  std::optional<int> priority;  ///< In place of its stream's.
  trace::Partition partition;   ///< Of the stream that it was launched or captured in.
};

/// A copy between two regions of one shape.
struct CopyTask {
  Region to;
  Region from;
  trace::Transfer transfer;
  model::Route route;
  std::shared_ptr<std::vector<std::byte>> staged;  ///< The source, if it was read at the call.
  std::optional<LentFrame> frame;  ///< In a graph, if its end on the host is a local variable.
  bool continues_batch = false;
};

/// A memset.
struct FillTask {
  Region to;
  int value = 0;
  trace::Transfer transfer;
  model::Route route;
  unsigned element_bytes = 1;  ///< How many bytes of `value` are repeated.
};

/// A prefetch of managed memory.
struct PrefetchTask {
  Window window;
  int destination = 0;  ///< A device, or `cudaCpuDeviceId`.
};

/// A host function or a stream callback.
struct HostTask {
  std::function<void(cudaError_t)> function;
  const void* address = nullptr;
  bool runs_after_error = false;
  const void* user_data = nullptr;
  std::optional<LentFrame> frame;  ///< If that is a local variable.
};

/// A stream's wait for a value, or its write of one.
struct ValueTask {
  std::function<bool(std::uint64_t)> condition;  ///< Whether the wait is over; null for a write.
  std::uint64_t value = 0;                       ///< Of a write.
  Region flag;
  trace::Transfer transfer;
};

/// Any of them.
using Task =
    std::variant<Marker, KernelTask, CopyTask, FillTask, PrefetchTask, HostTask, ValueTask>;

}  // namespace streams::sim
