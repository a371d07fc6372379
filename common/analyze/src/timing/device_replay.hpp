/// @file
/// The device's half of a replay: puts nodes into a Schedule, with some causes removed.
#pragma once

#include <unordered_map>
#include <vector>

#include "timing/causes.hpp"
#include "timing/schedule.hpp"
#include "timing/script.hpp"

namespace streams::analyze {

/// Whatever is removed, an operation still waits for those that it shares data with.
class DeviceReplay {
 public:
  /// Plays the nodes from `first` on; earlier ones end when they did, counted from `origin`.
  DeviceReplay(const Script& script, Causes removed, Schedule& schedule, NodeIndex first,
               Time origin);

  /// Adds the next node, which the host issues at `issued`.
  void add(NodeIndex node, Moment issued);

  /// When a node's own work ends.
  [[nodiscard]] Moment end(NodeIndex node) const { return played(node).end; }

  /// When all that the program had ordered before a node's end is over: what a sync still means.
  [[nodiscard]] Moment settled(NodeIndex node) const { return played(node).settled; }

  /// Whether the node is cut into chunks.
  [[nodiscard]] bool is_chunked(NodeIndex node) const;

  /// Whether the node's pageable memory has been pinned.
  [[nodiscard]] bool is_pinned(NodeIndex node) const;

 private:
  struct Played {
    Moment dispatched;  ///< It has left its hardware queue.
    Moment end;
    Moment gate;     ///< What all later work of its stream must wait for, even if moved.
    Moment covered;  ///< It and all before it in its stream have ended.
    Moment settled;
  };

  [[nodiscard]] Played played(NodeIndex node) const;
  [[nodiscard]] bool is_moved(NodeIndex node) const;
  [[nodiscard]] bool is_removed(const Prerequisite& link) const;
  [[nodiscard]] bool waits_to_load(NodeIndex node, const Prerequisite& link) const;
  [[nodiscard]] Demand demand_of(NodeIndex node) const;
  [[nodiscard]] Nanos latency(NodeIndex node, bool after_issue) const;
  Moment after_data(NodeIndex node, Moment ready);
  Moment add_chunks(NodeIndex node, Moment ready);

  const Script& script_;
  const Analysis& analysis_;
  Causes removed_;
  Schedule& schedule_;
  NodeIndex first_;
  Time origin_;
  std::vector<Played> played_;
  std::unordered_map<NodeIndex, std::vector<Moment>> chunk_ends_;
};

}  // namespace streams::analyze
