/// @file
/// What operations compete for, and how much of it each used.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "order/work_graph.hpp"
#include "profile/profile.hpp"

namespace streams::analyze {

/// Nanoseconds, where they are scaled by rates.
using Nanos = double;

[[nodiscard]] inline Nanos nanos(Time time) { return static_cast<Nanos>(time.count()); }
[[nodiscard]] inline Time to_time(Nanos time) { return Time(static_cast<Time::rep>(time)); }

/// A resource is full once the shares of its operations add up to this.
inline constexpr double full_load = 0.999;

/// The kinds of resource.
enum class Engine : std::uint8_t { Upload, Download, DeviceCopy, Compute, HostFunctions };

/// One engine of one device, or one green context, as one process sees it. Operations that
/// overfill it slow each other.
struct Resource {
  Engine engine = Engine::Compute;
  std::optional<std::uint32_t> opposite;  ///< The link's other direction.
};

/// How one operation used its resource.
struct Usage {
  std::uint32_t resource = 0;
  float share = 1;  ///< How much of it: a copy takes all, a kernel what its blocks fill.
  Nanos work = 0;   ///< How long it would have run with nothing beside it.
};

/// Up to an operation's start, its resource's last stretch of being full.
struct Fullness {
  trace::Interval time;
  trace::Optional<OperationIndex> filled_by;
};

/// A copy's bytes; for a recorded batch, which is one call, the mean of its pieces'.
[[nodiscard]] std::uint64_t piece_bytes(const trace::Trace& trace, const trace::Operation& copy);

/// Where a kernel ran. One in a graph keeps the partition of the stream that it was captured in.
[[nodiscard]] trace::Partition partition_of(const trace::Trace& trace,
                                            const trace::Operation& kernel);

/// The machine of a trace, its resources, and their use.
struct Hardware {
  explicit Hardware(const trace::Trace& trace);

  /// How many blocks of a kernel the device holds at once.
  [[nodiscard]] double room_for(const trace::Operation& kernel) const;

  /// How many times over its grid fills the device.
  [[nodiscard]] double waves(const trace::Operation& kernel) const {
    return static_cast<double>(kernel.shape.grid.volume()) / room_for(kernel);
  }

  /// How much of the device a partition is.
  [[nodiscard]] double part_of(trace::Partition partition) const;

  [[nodiscard]] const Resource& resource_of(OperationIndex operation) const {
    return resources[usage[operation].resource];
  }

  /// Whether the model itself made the trace, with this profile. If not, the profile is the
  /// reference's, refined by the device's facts and the trace's own timings.
  bool is_modelled = false;
  profile::Profile profile;
  std::vector<Resource> resources;
  std::vector<Usage> usage;           ///< By operation.
  std::vector<bool> ran_alone;        ///< By operation: whether next to nothing else ran meanwhile.
  std::vector<Fullness> full_before;  ///< By operation. Observed takes it away.
};

}  // namespace streams::analyze
