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
  std::optional<std::size_t> woken_by_step;
  NodeIndex woken_by_node = no_node;
  /// Between the first launch and the last. Host work outside is set-up or tear-down, and free.
  bool in_main_part = false;
  Nanos repeated_host_time = 0;  ///< Of its gap and cost, as much as recurs in other steps.
  Nanos fault_stall = 0;         ///< Of its gap, what prefetching would have saved.
};

/// The calls of one process within the window.
struct Script {
  Script(const Analysis& source, Span<const trace::Call*> calls);

  /// Whether an operation may be moved to a stream of its own, keeping only its data dependencies.
  [[nodiscard]] bool is_movable(NodeIndex node) const;

  const Analysis& analysis;
  std::vector<Step> steps;
  /// Uploads, kernels and downloads that depend on each other and ran whole, one at a time.
  std::unordered_set<NodeIndex> chunkable;
  std::unordered_set<NodeIndex> feeds_device;            ///< Host functions whose data is used.
  std::unordered_set<trace::AllocationId> freed_early;   ///< Freed while work was still to come.
  std::unordered_map<CallId, Nanos> fault_stalls;        ///< What prefetching would save a launch.
  Nanos late_fault_stall = 0;                            ///< The same, after the last step's work.
  bool single_stream = true;
};

/// How long a pageable copy would take from pinned memory.
[[nodiscard]] Nanos pinned_time(const Analysis& analysis, NodeIndex copy);

/// What every copy and every chunk costs, however small.
inline constexpr Nanos copy_overhead = 2500;

}  // namespace streams::analyze
