/// @file
/// Follows the data through a trace: what depends on what, and which of those pairs nothing orders.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "order/captures.hpp"
#include "order/dependencies.hpp"
#include "order/garbage.hpp"
#include "order/happens_before.hpp"

namespace streams::analyze {

/// How two accesses to the same bytes are at fault.
enum class Clash : std::uint8_t {
  Unordered,
  AfterFree,      ///< The node uses what the other side has freed.
  Escaped,        ///< The earlier node ran once, during the capture of the later one's graph.
  HostFunctions,  ///< Unordered, but drivers run host functions one at a time.
  Early,  ///< The later node is a programmatic launch that has not yet waited for the earlier.
};

/// Two accesses to the same bytes that should not meet. The earlier is always a node's.
struct Race {
  /// The same two places in the source, once more.
  struct Repeat {
    NodeIndex earlier = no_node;
    NodeIndex later = no_node;
    const trace::Call* call = nullptr;
    const trace::HostAction* action = nullptr;
  };

  Conflict conflict;
  /// The other access, if it is the host's: a free, a pageable upload's read, or a plain access.
  const trace::Call* call = nullptr;
  const trace::HostAction* action = nullptr;
  Clash clash = Clash::Unordered;
  bool verified = true;
  bool hidden = false;          ///< Ordered by a wait that real GPUs make but do not promise.
  std::vector<Repeat> repeats;  ///< The first is this one.
};

/// How a pair of timing events and a piece of work are out of step.
enum class Mistiming : std::uint8_t {
  StartsBefore,  ///< Issued between the events, it started before the first.
  EndsAfter,     ///< Issued between the events, it may end after the second.
  Intrudes,      ///< Issued before the events, it ran between them and held the timed work up.
};

/// Work that is not on the same side of two timing events on the device as in the program.
struct EscapedWork {
  Stopwatch stopwatch;
  NodeIndex node = no_node;
  Mistiming how = Mistiming::EndsAfter;
};

/// What following the data turned up.
struct Hazards : Dependencies {
  std::vector<Race> races;     ///< Those of the same two places in the source are folded.
  std::vector<bool> at_fault;  ///< By node: whether it is in one of them that is certain.
  /// The first race between each two streams.
  std::map<std::pair<trace::StreamId, trace::StreamId>, Race> races_by_streams;
  std::vector<EscapedWork> escaped;
  std::map<NodeIndex, Garbage> garbage;   ///< By the node that read memory which nothing wrote.
  std::optional<std::string> unfinished;  ///< Why not everything could be checked.
  std::optional<Conflict> look_in_vain;   ///< At a flag, before work wrote it; never again.
  std::vector<std::string> unchecked;     ///< Where a race cannot be told from good luck.
};

/// Follows the whole trace, and keeps the races that have a side in the window.
[[nodiscard]] Hazards find_hazards(const WorkGraph& graph, const Captures& captures,
                                   const std::optional<trace::Window>& window);

}  // namespace streams::analyze
