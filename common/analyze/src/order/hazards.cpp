/// @file
/// Follows the data through a trace.
#include "order/hazards.hpp"

#include <algorithm>

#include "order/footprints.hpp"
#include "order/race_log.hpp"
#include "order/stopwatches.hpp"

namespace streams::analyze {
namespace {

using trace::AccessMode;
using trace::MemoryKind;

bool is_poll(const Touch& touch) { return touch.synchronizing && !touch.writes(); }

/// Atomic updates may meet, and so may a volatile or atomic read and any write: that is a flag.
bool is_meant_to_be_shared(const Conflict& conflict) {
  return is_poll(conflict.earlier) || is_poll(conflict.later) ||
         (conflict.earlier.synchronizing && conflict.later.synchronizing);
}

void add_once_each(std::vector<NodeIndex>& nodes, Lists<NodeIndex>& lists) {
  std::sort(nodes.begin(), nodes.end());
  std::for_each(nodes.begin(), std::unique(nodes.begin(), nodes.end()),
                [&](NodeIndex node) { lists.add(node); });
  lists.close();
  nodes.clear();
}

/// One pass over the trace, trusting one set of edges.
class DataWalk : public HappensBefore::Visitor {
 public:
  DataWalk(const WorkGraph& graph, const std::optional<trace::Window>& window, Trust trust)
      : races(graph, window),
        graph_(graph),
        trace_(graph.trace),
        order_(graph, trust),
        stopwatches_(graph, order_),
        footprints_(graph),
        exact_(graph),
        possible_(graph),
        needs_(trace_.threads.size()) {
    hazards.depends_on.reserve(graph.nodes.size());
    hazards.host_needs.reserve(trace_.calls.size());
    if (!order_.run(*this)) {
      hazards.unfinished = "the race check stopped where more than " +
                           std::to_string(HappensBefore::most_chains) + " streams had work at once";
    } else if (footprints_.left_some_out()) {
      hazards.unfinished = "there were too many strided accesses to check them all for races";
    }
    for (; nodes_done_ < graph.nodes.size(); ++nodes_done_) hazards.depends_on.close();
    for (; calls_done_ < trace_.calls.size(); ++calls_done_) hazards.host_needs.close();
    hazards.escaped = stopwatches_.escaped();
  }

  Hazards hazards;
  RaceLog races;

 private:
  void on_host_access(const trace::HostAction& action, Clock& thread) override {
    enter_process_of(action.thread);
    footprints_.of(action, touches_);
    find_conflicts();
    learn_from_flags(thread);
    for (const Conflict& conflict : conflicts_) {
      // A host function and a thread order their own data with locks, as any two threads do.
      if (is_host_function(conflict.earlier.node) && !in_allocation(conflict.later)) continue;
      if (!is_poll(conflict.earlier)) needs_[index(action.thread)].push_back(conflict.earlier.node);
      check_host(conflict, thread, {conflict, nullptr, &action});
    }
    for (const Touch& touch : touches_) {
      if (touch.mode == AccessMode::Free) forget(touch.begin, touch.end);
    }
  }

  void on_entry(const trace::Call& call, const Clock& thread) override {
    enter_process_of(call.thread);
    const bool allocates = call.kind == CallKind::Allocate || call.kind == CallKind::AllocateAsync;
    if (allocates && call.allocation && call.outcome == trace::Outcome::Success && !call.captured) {
      const trace::Allocation& block = trace_[*call.allocation];
      forget(block.address, block.address + block.bytes);
    }
    if (call.kind == CallKind::Copy && enqueues(call)) visit_host_side(call, thread);
    add_once_each(needs_[index(call.thread)], hazards.host_needs);
    ++calls_done_;
  }

  /// An `Async` copy reads a pageable source at the call. And where the host's own accesses are
  /// not in the trace, a buffer that is copied again is taken to have been used in between.
  void visit_host_side(const trace::Call& call, const Clock& thread) {
    const bool staged = reads_at_call(call);
    const trace::Direction direction = trace::direction(call.transfer);
    if (!staged && (trace_.origin.host_accesses || direction == trace::Direction::OnDevice)) return;
    const bool download = direction == trace::Direction::Download;
    footprints_.of(graph_.end_node(call.id) - 1, touches_);
    drop_touches([&](const Touch& touch) { return touch.writes() != download; });
    for (Touch& touch : touches_) {
      touch.node = no_node;
      touch.mode = staged || download ? AccessMode::Read : AccessMode::Write;
    }
    find_conflicts();
    for (const Conflict& conflict : conflicts_) {
      needs_[index(call.thread)].push_back(conflict.earlier.node);
      if (staged) check_host(conflict, thread, {conflict, &call});
    }
  }

  void on_node(NodeIndex node, Clock& before) override {
    const trace::Call& call = *graph_.nodes[node].call;
    footprints_.of(node, touches_);
    if (reads_at_call(call)) drop_touches([](const Touch& touch) { return !touch.writes(); });
    find_conflicts();
    learn_from_flags(before);
    for (const Conflict& conflict : conflicts_) {
      const NodeIndex earlier = conflict.earlier.node;
      if (is_host_function(earlier) && is_host_function(node) && !in_allocation(conflict.later)) {
        continue;
      }
      if (must_stay_in_order(conflict)) dependencies_.push_back(earlier);
      check_device(conflict, before);
    }
    add_once_each(dependencies_, hazards.depends_on);
    ++nodes_done_;
    stopwatches_.on_node(node, before);
    // A copy is done with pageable memory when its call returns.
    if (call.kind == CallKind::Copy) {
      drop_touches([&](const Touch& touch) {
        return (touch.writes() ? call.transfer.to : call.transfer.from) == MemoryKind::Pageable;
      });
    }
    record_touches();
  }

  void on_return(const trace::Call& call, const Clock& thread) override {
    if (call.kind != CallKind::Free || !call.allocation ||
        call.outcome != trace::Outcome::Success) {
      return;
    }
    const trace::Allocation& block = trace_[*call.allocation];
    touches_.assign(1, {block.address, block.address + block.bytes, no_node, AccessMode::Free});
    find_conflicts();
    for (const Conflict& conflict : conflicts_) check_host(conflict, thread, {conflict, &call});
    forget(block.address, block.address + block.bytes);
  }

  static bool reads_at_call(const trace::Call& call) {
    return call.kind == CallKind::Copy && !call.synchronous &&
           call.transfer.from == MemoryKind::Pageable &&
           direction(call.transfer) == trace::Direction::Upload;
  }

  [[nodiscard]] bool is_host_function(NodeIndex node) const {
    return graph_.nodes[node].is(OperationKind::HostFunction);
  }

  [[nodiscard]] bool in_allocation(const Touch& touch) const {
    const auto next = allocations_.lower_bound(touch.end);
    return next != allocations_.begin() && std::prev(next)->second > touch.begin;
  }

  /// Atomic updates commute, but a program that put them into a stream of their own meant a chain.
  [[nodiscard]] bool must_stay_in_order(const Conflict& conflict) const {
    if (!conflict.earlier.synchronizing || !conflict.later.synchronizing) return true;
    const trace::Stream& stream = graph_.stream_of(conflict.later.node);
    return is_poll(conflict.later) || (graph_.nodes[conflict.earlier.node].stream() == stream.id &&
                                       stream.kind != trace::StreamKind::Legacy);
  }

  /// Whoever polls a flag is taken to wait until the work that sets it has done so.
  void learn_from_flags(Clock& clock) {
    polled_by_.clear();
    for (const Conflict& conflict : conflicts_) {
      if (is_poll(conflict.later)) order_.learn(clock, conflict.earlier.node);
      if (is_poll(conflict.earlier)) polled_by_.push_back(conflict.earlier.node);
    }
    std::sort(polled_by_.begin(), polled_by_.end());
  }

  /// Whether the overlap holds the very address that a kernel was given, and nothing suggests that
  /// the kernel works elsewhere.
  [[nodiscard]] bool is_plausible(const Conflict& conflict) const {
    const std::uint64_t begin = std::max(conflict.earlier.begin, conflict.later.begin);
    const auto points_here = [&](const Touch& touch) {
      return touch.exact || (touch.begin == begin && !footprints_.is_base_of_chunks(touch));
    };
    return points_here(conflict.earlier) && points_here(conflict.later);
  }

  void check_host(const Conflict& conflict, const Clock& thread, Race race) {
    const bool frees = conflict.later.mode == AccessMode::Free;
    if (!frees && is_meant_to_be_shared(conflict)) return;
    if (order_.covers(thread, conflict.earlier.node)) return;
    race.verified = conflict.earlier.exact;
    if (frees || is_plausible(conflict)) races.add(race);
  }

  void check_device(const Conflict& conflict, const Clock& before) {
    const Node& earlier = graph_.nodes[conflict.earlier.node];
    const Node& later = graph_.nodes[conflict.later.node];
    const bool freed = conflict.earlier.mode == AccessMode::Free;
    const bool in_order = order_.covers(before, conflict.earlier.node);
    if (!freed) {
      const bool graph_unknown = earlier.call == later.call &&
                                 (earlier.graph_node == nullptr || later.graph_node == nullptr);
      if (in_order || graph_unknown || is_meant_to_be_shared(conflict)) return;
      if (std::binary_search(polled_by_.begin(), polled_by_.end(), conflict.earlier.node)) return;
    }
    if (!is_plausible(conflict)) return;
    Race race{conflict};
    race.after_free = freed && in_order;
    race.verified = conflict.earlier.exact && conflict.later.exact &&
                    (trace_.origin.thread_sync || earlier.call->thread == later.call->thread);
    races.add(race);
  }

  template <typename Unwanted>
  void drop_touches(Unwanted unwanted) {
    touches_.erase(std::remove_if(touches_.begin(), touches_.end(), unwanted), touches_.end());
  }

  /// Possible accesses have a shadow of their own, lest they cover up a race between exact ones.
  void find_conflicts() {
    conflicts_.clear();
    for (const Touch& touch : touches_) {
      exact_.find(touch, conflicts_);
      if (footprints_.any_inexact()) possible_.find(touch, conflicts_);
    }
  }

  void record_touches() {
    for (const Touch& touch : touches_) {
      (touch.exact ? exact_ : possible_).record(touch);
      if (touch.exact && touch.writes() && footprints_.any_inexact()) {
        possible_.forget(touch.begin, touch.end);
      }
    }
  }

  void forget(std::uint64_t begin, std::uint64_t end) {
    exact_.forget(begin, end);
    possible_.forget(begin, end);
  }

  void enter_process_of(trace::ThreadId thread) {
    const trace::ProcessId process = trace_[thread].process;
    if (std::exchange(process_, process) == process) return;
    exact_.clear();
    possible_.clear();
    allocations_.clear();
    for (const trace::Allocation& each : trace_.allocations) {
      if (each.process != process) continue;
      std::uint64_t& end = allocations_[each.address];
      end = std::max(end, each.address + each.bytes);
    }
  }

  const WorkGraph& graph_;
  const trace::Trace& trace_;
  HappensBefore order_;
  StopwatchCheck stopwatches_;
  Footprints footprints_;
  Shadow exact_;
  Shadow possible_;
  std::optional<trace::ProcessId> process_;
  std::map<std::uint64_t, std::uint64_t> allocations_;  ///< The process's, from begin to end.
  std::vector<std::vector<NodeIndex>> needs_;           ///< By thread, since its last call.
  std::size_t nodes_done_ = 0;
  std::size_t calls_done_ = 0;
  // Of the step that is being visited:
  std::vector<Touch> touches_;
  std::vector<Conflict> conflicts_;
  std::vector<NodeIndex> dependencies_;
  std::vector<NodeIndex> polled_by_;
};

}  // namespace

Hazards find_hazards(const WorkGraph& graph, const std::optional<trace::Window>& window) {
  DataWalk strict(graph, window, Trust::Guaranteed);
  if (!strict.races.empty() || !strict.hazards.escaped.empty()) {
    const DataWalk lenient(graph, window, Trust::AlsoSeen);
    strict.races.move_to(strict.hazards, lenient.races);
    strict.hazards.escaped = lenient.hazards.escaped;
  }
  return std::move(strict.hazards);
}

}  // namespace streams::analyze
