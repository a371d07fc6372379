/// @file
/// Remembers who last touched each byte, to find the earlier accesses that a new one depends on.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "order/work_graph.hpp"

namespace streams::analyze {

/// Some bytes, and what one node or the host does to them.
struct Touch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  NodeIndex node = no_node;  ///< no_node for the host.
  trace::AccessMode mode = trace::AccessMode::Read;
  bool synchronizing = false;
  bool exact = true;

  [[nodiscard]] bool writes() const { return mode != trace::AccessMode::Read; }
};

/// Two touches of the same bytes, of which at least one writes.
struct Conflict {
  Touch earlier;
  Touch later;
};

/// For every byte: its last plain write, and the reads and atomic updates since. Anything older
/// either is ordered before that write or has already been seen to race with it.
class Shadow {
 public:
  explicit Shadow(const WorkGraph& graph) : graph_(graph) {}

  /// Adds the conflicts of `touch` with what has been recorded.
  void find(const Touch& touch, std::vector<Conflict>& conflicts) const;

  void record(const Touch& touch);

  /// Forgets some bytes: they have been freed, or begin a new generation.
  void forget(std::uint64_t begin, std::uint64_t end);

  void clear() { segments_.clear(); }

 private:
  /// Touches that do not conflict with each other.
  struct Sharers {
    std::vector<Touch> touches;
    std::size_t thin_at = 16;
  };

  struct Segment {
    std::uint64_t end = 0;
    Touch writer;  ///< Its node is no_node until there is one.
    Sharers readers;
    Sharers updaters;
  };

  using Segments = std::map<std::uint64_t, Segment>;

  Segments::iterator split_at(std::uint64_t address);
  void add(Sharers& sharers, const Touch& touch) const;

  const WorkGraph& graph_;
  Segments segments_;
};

}  // namespace streams::analyze
