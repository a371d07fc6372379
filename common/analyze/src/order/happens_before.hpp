/// @file
/// Decides what is ordered before what, with vector clocks, in one pass over the calls.
#pragma once

#include <cstdint>
#include <queue>
#include <unordered_map>
#include <vector>

#include "order/work_graph.hpp"

namespace streams::analyze {

/// All the work that is known to have finished. Work is sorted into chains, in which each node
/// comes after the one before; a clock counts how much of each chain it covers.
using Clock = std::vector<std::uint32_t>;

/// Which edges count.
enum class Trust : std::uint8_t {
  Guaranteed,
  AlsoSeen,  ///< Also the waits that real GPUs make every time, such as that of `cudaFree`.
};

/// Visits a trace in the order of issue, with the clock that holds at each point.
class HappensBefore {
 public:
  /// Is told of each step. It may add to a clock with learn().
  class Visitor {
   public:
    Visitor() = default;
    Visitor(const Visitor&) = delete;
    Visitor& operator=(const Visitor&) = delete;
    virtual ~Visitor() = default;

    virtual void on_host_access(const trace::HostAction& /*action*/, Clock& /*thread*/) {}
    virtual void on_entry(const trace::Call& /*call*/, const Clock& /*thread*/) {}
    virtual void on_node(NodeIndex /*node*/, Clock& /*before*/) {}
    virtual void on_return(const trace::Call& /*call*/, const Clock& /*thread*/) {}
  };

  /// The most pieces of work that may be unordered with each other at once.
  static constexpr std::size_t most_chains = 8192;

  HappensBefore(const WorkGraph& graph, Trust trust);

  /// Visits everything, once. Returns false if it had to stop at `most_chains`.
  bool run(Visitor& visitor);

  /// Whether a node that has been visited is known to have finished.
  [[nodiscard]] bool covers(const Clock& clock, NodeIndex node) const {
    const Place place = places_[node];
    return place.chain < clock.size() && clock[place.chain] >= place.count;
  }

  /// Adds a node that has been visited, and all that it waited for.
  void learn(Clock& clock, NodeIndex node) const;

  /// The nodes after `since` that have been visited but are not covered: the last few of a chain.
  [[nodiscard]] std::vector<NodeIndex> uncovered(const Clock& clock, NodeIndex since) const;

 private:
  struct Place {
    std::uint32_t chain = 0;
    std::uint32_t count = 0;
    NodeIndex previous = no_node;
  };

  /// A node that some host thread knew to be done from a certain time on.
  using News = std::pair<Time, NodeIndex>;

  [[nodiscard]] bool trusts(const Link& link, const trace::Call& call) const;
  Clock& clock_of(trace::ThreadId thread, Time now);
  void take(Clock& clock, const Link& link, bool trusted);
  bool visit(const trace::Call& call, Visitor& visitor);
  void visit(const trace::HostAction& action, Visitor& visitor);
  bool place(NodeIndex node, Clock& clock);
  void begin_process();

  const WorkGraph& graph_;
  Trust trust_;
  std::vector<Place> places_;
  std::vector<std::uint32_t> uses_left_;  ///< A node's clock is dropped after its last use.
  std::vector<Clock> clocks_;
  Clock spare_;  ///< The last one dropped, whose memory the next node uses.
  std::vector<NodeIndex> chain_ends_;
  std::vector<Clock> threads_;
  std::unordered_map<std::uint64_t, Clock> released_;
  /// Where locks and joins are not in the trace, all threads are taken to share what they know.
  Clock shared_;
  std::priority_queue<News, std::vector<News>, std::greater<>> news_;
};

}  // namespace streams::analyze
