/// @file
/// What a replay needs to know of the calls that it plays, whichever causes it removes.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis.hpp"

namespace streams::analyze {

/// One call, and how its thread got there.
struct Step {
  const trace::Call* call = nullptr;
  Nanos gap = 0;  ///< Host work since the thread's previous call, or since `woken_by`.
  /// Another thread's step, or a host function, that the thread seems to have been waiting for.
  std::optional<std::uint32_t> woken_by_step;
  NodeIndex woken_by_node = no_node;
  /// Between the first launch and the last. Host work outside is set-up or tear-down, and free.
  bool in_main_part = false;
  bool starts_thread = false;
  bool gap_overlaps_work = false;  ///< The device still had work for a fair part of the gap.
  Nanos launch_time = 0;           ///< Of its gap and cost, what counts towards `launch-bound`.
  Nanos fault_stall = 0;           ///< Of its gap, what prefetching would have saved.
};

/// The calls of one process within the window.
struct Script {
  Script(const Analysis& source, Span<const trace::Call*> calls);

  /// Whether an operation may be moved to a stream of its own, keeping only its data dependencies.
  [[nodiscard]] bool is_movable(NodeIndex node) const;

  /// The node ahead of this one in its hardware queue, if a replay should keep it there.
  [[nodiscard]] NodeIndex queued_behind(NodeIndex node) const;

  const Analysis& analysis;
  std::vector<Step> steps;
  /// By node: uploads, kernels and downloads that depend on each other and ran whole and alone.
  std::vector<bool> chunkable;
  std::unordered_set<NodeIndex> feeds_device;           ///< Host functions whose data is used.
  std::unordered_set<trace::AllocationId> freed_early;  ///< Freed while work was still to come.
  std::unordered_map<CallId, Nanos> fault_stalls;       ///< What prefetching would save a launch.
  Nanos late_fault_stall = 0;                           ///< The same, after the last step's work.
  std::size_t stream_count = 0;                         ///< Of those that run operations.
};

/// Whether a node's link is the order of its stream, or of the stream that its graph came from.
[[nodiscard]] bool follows_in_stream(const WorkGraph& graph, NodeIndex node,
                                     const Prerequisite& link);

/// What is to blame if a node follows independent work in its own stream.
[[nodiscard]] FindingId cause_of_serial_order(const WorkGraph& graph, NodeIndex node);

/// What a first launch waited for, in its call or on the device.
struct LoadWait {
  NodeIndex behind = no_node;
  Time length{};  ///< Zero if it had to wait for that anyway.
};

/// For a call that loads its kernel and issues it.
[[nodiscard]] LoadWait load_wait(const Analysis& analysis, const trace::Call& call);

/// Whether a call is a first launch that may be at fault. One that waited for the copy ahead of it
/// in its own stream is not: that is how every pipeline starts.
[[nodiscard]] bool loads_out_of_turn(const Analysis& analysis, const trace::Call& call);

/// How long a pageable copy would take from pinned memory.
[[nodiscard]] Nanos pinned_time(const Analysis& analysis, NodeIndex copy);

/// What every copy and every chunk costs, however small.
inline constexpr Nanos copy_overhead = 2500;

}  // namespace streams::analyze
