/// @file
/// Reads from the timestamps what each piece of work, and each call, really waited for.
#pragma once

#include <unordered_map>
#include <vector>

#include "analyze/explain.hpp"
#include "timing/hardware.hpp"

namespace streams::analyze {

/// A duration to seven digits, in half the room.
using RoughTime = std::chrono::duration<float, std::nano>;

[[nodiscard]] inline Time to_time(RoughTime time) { return std::chrono::round<Time>(time); }

/// How a call's duration divides: it works, issues, and may wait.
struct CallTiming {
  RoughTime cost{};     ///< Before it issues its work.
  RoughTime blocked{};  ///< Waiting for the device.
  NodeIndex waited_for = no_node;
};

/// When one node became free to run, and what held it until then.
struct NodeTiming {
  Time issued{};
  Time ready{};  ///< Issued, at the head of its hardware queue, and with its links satisfied.
  Time end{};
  WaitCause cause = WaitCause::Host;
  NodeIndex blocker = no_node;  ///< An operation. For Host, the last that the thread awaited.
};

/// The run as it happened.
struct Observed {
  /// Refines the hardware's profile with the run's usual delays.
  Observed(const WorkGraph& graph, Hardware& hardware);

  /// Whether the host really waited at a link. One that is only Seen may not hold on every GPU.
  [[nodiscard]] bool held(const Prerequisite& link, const trace::Call& call) const;

  std::vector<CallTiming> calls;
  std::vector<NodeTiming> nodes;
  /// By node: another stream's node, just ahead in its hardware queue. Empty if none has one.
  std::vector<NodeIndex> queued_behind;
  std::unordered_map<NodeIndex, NodeIndex> value_writers;  ///< See find_value_writers().
  Time usual_call{};  ///< Of one that issues work and does not wait.
  Time engine_gap{};  ///< The usual one between two copies on one engine.
};

/// Whether a node really started after one of its links. One that is only Seen may not have held.
[[nodiscard]] bool waited_on_device(const WorkGraph& graph, const Observed& observed,
                                    NodeIndex node, const Prerequisite& link);

/// Whether a pageable copy kept the calling thread for as long as it ran.
[[nodiscard]] bool holds_host(const Node& node);

/// Whether the wait was for a resource rather than for an order.
[[nodiscard]] bool is_contention(WaitCause cause);

}  // namespace streams::analyze
