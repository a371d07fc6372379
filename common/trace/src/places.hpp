/// @file
/// Which ids a trace uses, and the number that each gets once the holes between them are closed.
#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "ids.hpp"

namespace streams::trace {

/// A set of ids, and the place of each in their order.
class Places {
 public:
  void add(std::size_t id) {
    const bool is_known = id < ids_.size() && ids_[id] == id;
    if (!is_known && (ids_.empty() || ids_.back() != id)) ids_.push_back(id);
  }

  /// Must follow the last add().
  void sort() {
    if (!std::is_sorted(ids_.begin(), ids_.end())) std::sort(ids_.begin(), ids_.end());
    ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
  }

  [[nodiscard]] const std::vector<std::size_t>& ids() const { return ids_; }

  /// Whether every id is its own place.
  [[nodiscard]] bool is_dense() const { return ids_.empty() || ids_.back() == ids_.size() - 1; }

  [[nodiscard]] std::optional<std::size_t> of(std::size_t id) const {
    const std::size_t without_holes = ids_.empty() ? 0 : id - ids_.front();
    if (without_holes < ids_.size() && ids_[without_holes] == id) return without_holes;
    const auto found = std::lower_bound(ids_.begin(), ids_.end(), id);
    if (found == ids_.end() || *found != id) return std::nullopt;
    return static_cast<std::size_t>(found - ids_.begin());
  }

 private:
  std::vector<std::size_t> ids_;
};

/// The resources that a trace mentions. Its long lists are read only once, for all kinds together.
class Mentions {
 public:
  explicit Mentions(Trace& trace) : trace_(trace) {
    for_each_activity_mention(trace, [&](const auto& mention) { this->add(mention); });
    for (const Graph& graph : trace.graphs) {
      for (const GraphNode& node : graph.nodes) add(node.call);
    }
  }

  /// The sorted ids of one kind: from those lists as they were, and from the tables as they are.
  template <typename Id>
  [[nodiscard]] Places of() const {
    Places places = std::get<Seen<Id>>(seen_).places;
    for_each_resource_mention(trace_, [&](auto id) {
      if constexpr (std::is_same_v<decltype(id), Id>) places.add(index(id));
      if constexpr (std::is_same_v<decltype(id), Optional<Id>>) {
        if (id) places.add(index(*id));
      }
    });
    places.sort();
    return places;
  }

  /// One more than the highest id of a call.
  [[nodiscard]] std::size_t calls_end() const { return calls_end_; }

 private:
  template <typename Id>
  struct Seen {
    Places places;
  };

  template <typename Id>
  void add(Id id) {
    if constexpr (std::is_same_v<Id, CallId>) {
      calls_end_ = std::max(calls_end_, index(id) + 1);
    } else {
      std::get<Seen<Id>>(seen_).places.add(index(id));
    }
  }

  template <typename Id>
  void add(Optional<Id> id) {
    if (id) add(*id);
  }

  Trace& trace_;
  std::size_t calls_end_ = 0;
  std::tuple<Seen<ProcessId>, Seen<ThreadId>, Seen<DeviceId>, Seen<StreamId>, Seen<EventId>,
             Seen<GraphId>, Seen<AllocationId>, Seen<SiteId>>
      seen_;
};

}  // namespace streams::trace
