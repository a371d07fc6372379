/// @file
/// Decides what is ordered before what, with vector clocks, in one pass over the calls.
#pragma once

#include <cstdint>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "order/steps.hpp"
#include "order/touch.hpp"

namespace streams::analyze {

/// All that is known to have happened. Steps are sorted into chains, in which each comes after the
/// one before; a clock counts how much of each chain it covers.
using Clock = std::vector<std::uint32_t>;

/// Adds to `clock` what `other` knows.
void join(Clock& clock, const Clock& other);

/// Whether a step is known to have happened.
[[nodiscard]] inline bool covers(const Clock& clock, Epoch epoch) {
  return epoch.count == 0 || (epoch.chain < clock.size() && clock[epoch.chain] >= epoch.count);
}

/// Which edges count.
enum class Trust : std::uint8_t {
  Guaranteed,
  AlsoSeen,  ///< Also the waits that real GPUs make every time, such as that of `cudaFree`.
};

/// Visits a trace with the clock that holds at each point. Work is visited as it is issued, but a
/// step whose tick lies ahead waits for its turn: a look at a flag must meet the writes that came
/// before it in the run, and no others.
class HappensBefore {
 public:
  /// Is told of each step. It may add to the clock that it is given.
  class Visitor {
   public:
    Visitor() = default;
    Visitor(const Visitor&) = delete;
    Visitor& operator=(const Visitor&) = delete;
    virtual ~Visitor() = default;

    /// The epoch's count is 0 unless tracks_host().
    virtual void on_host_access(const trace::HostAction& /*action*/, Clock& /*thread*/, Epoch) {}
    virtual void on_entry(const trace::Call& /*call*/, const Clock& /*thread*/) {}
    virtual void on_start(NodeIndex /*node*/, const Clock& /*before*/) {}
    virtual void on_step(NodeIndex /*node*/, const NodeStep& /*step*/, Clock& /*own*/, Epoch) {}
    virtual void on_end(NodeIndex /*node*/) {}
    virtual void on_return(const trace::Call& /*call*/, const Clock& /*thread*/) {}
  };

  /// The most pieces of work that may be unordered with each other at once.
  static constexpr std::size_t most_chains = 8192;

  HappensBefore(const WorkGraph& graph, Trust trust);

  /// Visits everything, once. Returns false if it had to stop at `most_chains`.
  bool run(Visitor& visitor);

  /// Whether work can be visited after a host access that it does not come after.
  [[nodiscard]] bool tracks_host() const { return tracks_host_; }

  /// Whether a node is known to have finished.
  [[nodiscard]] bool has_finished(const Clock& clock, NodeIndex node) const {
    return places_[node].last.count > 0 && covers(clock, places_[node].last);
  }

  /// The nodes after `since` that have been visited but are not covered: the last few of a chain.
  [[nodiscard]] std::vector<NodeIndex> uncovered(const Clock& clock, NodeIndex since) const;

 private:
  struct Place {
    Epoch last;                    ///< Of its last step.
    NodeIndex previous = no_node;  ///< In its chain.
  };

  /// Where a node's clock is, from its end until its last use.
  struct Kept {
    std::uint32_t clock = 0;
    std::uint32_t uses_left = 0;
  };

  struct Chain {
    std::uint32_t length = 0;
    NodeIndex last_node = no_node;
  };

  struct HostThread {
    Clock clock;
    std::uint32_t chain = 0;
    const trace::Call* returning = nullptr;  ///< It waits for work that has not been visited.
  };

  /// A node that has steps to come.
  struct Pending {
    Clock clock;
    trace::Tick last_tick = 0;
    bool has_started = false;
  };

  /// A tick, a node and the number of its step.
  using Turn = std::tuple<trace::Tick, NodeIndex, std::uint32_t>;
  /// A node that some host thread knew to be done from a certain time on.
  using News = std::pair<Time, NodeIndex>;

  [[nodiscard]] bool trusts(const Prerequisite& link, const trace::Call& call) const;
  HostThread& resume(trace::ThreadId id, Time now);
  void take(Clock& clock, const Prerequisite& link, bool trusted);
  void keep(NodeIndex node, Clock& clock);
  void visit(const trace::Call& call);
  void visit(const trace::HostAction& action);
  void issue(NodeIndex node, const Clock& thread);
  void visit_step(NodeIndex node, std::uint32_t number, Clock& clock);
  void advance_to(trace::Tick tick);
  void return_from(HostThread& thread);
  void end_process();
  Epoch extend_chain(Clock& clock, std::size_t preferred, std::uint32_t steps);
  void learn(Clock& clock, NodeIndex node) const;

  const WorkGraph& graph_;
  Trust trust_;
  Steps steps_;
  bool tracks_host_;
  Visitor* visitor_ = nullptr;
  bool has_stopped_ = false;
  std::vector<Place> places_;
  std::vector<Kept> kept_;
  std::vector<Clock> clocks_{Clock()};       ///< The first stays empty.
  std::vector<std::uint32_t> spare_clocks_;  ///< Past their last use; their memory is used again.
  Clock issued_;                             ///< Of the node that is being issued.
  std::vector<Chain> chains_;
  std::vector<HostThread> threads_;
  std::unordered_map<std::uint64_t, Clock> released_;
  trace::Tick now_ = 0;
  std::unordered_map<NodeIndex, Pending> pending_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  /// Where locks and joins are not in the trace, all threads are taken to share what they know.
  Clock shared_;
  std::priority_queue<News, std::vector<News>, std::greater<>> news_;
};

}  // namespace streams::analyze
