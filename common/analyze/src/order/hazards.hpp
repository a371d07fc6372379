/// @file
/// Follows the data through a trace: what depends on what, and which of those pairs nothing orders.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "order/happens_before.hpp"
#include "order/shadow.hpp"

namespace streams::analyze {

/// Two accesses to the same bytes that nothing orders.
struct Race {
  Conflict conflict;
  /// The later access, if it is the host's: a free, a pageable upload's read, or a plain access.
  const trace::Call* call = nullptr;
  const trace::HostAction* action = nullptr;
  bool verified = true;
  bool after_free = false;  ///< The order is certain, but the earlier access is the block's free.
  bool hidden = false;      ///< Ordered by a wait that real GPUs make but do not promise.
  std::vector<NodeIndex> nodes;  ///< The first nodes of all its repeats.
  std::size_t count = 0;
};

/// Work that was issued between two timing events and is not between them on the device.
struct EscapedWork {
  Stopwatch stopwatch;
  NodeIndex node = no_node;
  bool before_start = false;  ///< Otherwise it may end after the stop event.
};

/// What following the data turned up.
struct Hazards {
  Lists<NodeIndex> depends_on;  ///< By node: the earlier nodes that it shares data with.
  Lists<NodeIndex> host_needs;  ///< By call: the nodes whose data its thread used just before it.
  std::vector<Race> races;      ///< Those of the same two places in the source are folded.
  /// The first race between each two streams.
  std::map<std::pair<trace::StreamId, trace::StreamId>, Race> races_by_streams;
  std::vector<EscapedWork> escaped;
  std::optional<std::string> unfinished;  ///< Why not everything could be checked.
};

/// Follows the whole trace, and keeps the races that have a side in the window.
[[nodiscard]] Hazards find_hazards(const WorkGraph& graph,
                                   const std::optional<trace::Window>& window);

}  // namespace streams::analyze
