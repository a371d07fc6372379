/// @file
/// Follows the data through a trace.
#include "order/hazards.hpp"

#include <algorithm>

#include "order/early_starts.hpp"
#include "order/flags.hpp"
#include "order/footprints.hpp"
#include "order/race_log.hpp"
#include "order/shadow.hpp"
#include "order/stopwatches.hpp"

namespace streams::analyze {
namespace {

using trace::AccessMode;

/// Both ends of a scatter's stretch were touched; what lies between them is not known.
bool holds_an_end_of(const Touch& touch, const Touch& scatter) {
  const Stretch ends = scatter.hull();
  if (!touch.exact) return touch.begin == ends.begin || touch.hull().end == ends.end;
  const auto holds = [&](std::uint64_t address) {
    const std::uint64_t number = touch.first_run_ending_after(address);
    return number < touch.count && touch.run(number).begin <= address;
  };
  return holds(ends.begin) || holds(ends.end - 1);
}

/// One pass over the trace, trusting one set of edges.
class DataWalk : public HappensBefore::Visitor {
 public:
  DataWalk(const WorkGraph& graph, const Captures& captures,
           const std::optional<trace::Window>& window, Trust trust)
      : races(graph, window),
        graph_(graph),
        trace_(graph.trace),
        captures_(captures),
        order_(graph, trust),
        stopwatches_(graph, order_),
        footprints_(graph),
        flags_(graph),
        early_starts_(graph),
        dependencies_(graph),
        garbage_(graph),
        exact_(graph),
        possible_(graph) {
    if (!order_.run(*this)) {
      hazards.unfinished = "the race check stopped where more than " +
                           std::to_string(HappensBefore::most_chains) + " streams had work at once";
    } else if (exact_.left_some_out() || possible_.left_some_out()) {
      hazards.unfinished = "there were too many strided accesses to check them all for races";
    }
    for (const Conflict& conflict : flags_.take_unseen()) add_race(conflict);
    static_cast<Dependencies&>(hazards) = dependencies_.finish();
    hazards.escaped = stopwatches_.escaped();
    hazards.garbage = std::move(garbage_.found);
    if (trace_.origin.ticks) hazards.look_in_vain = flags_.look_in_vain();
    if (flags_.any_looks() && !trace_.origin.ticks && trace_.origin.simulated) {
      hazards.unchecked.emplace_back(
          "this trace does not tell what volatile and atomic reads saw, so each counts as a wait; "
          "simulate the program again to check them");
    } else if (flags_.any_first_look_saw() && !is_watched(trace_)) {
      hazards.unchecked.emplace_back(
          "a volatile or atomic read found the new value at its first look, which counts as a "
          "wait; if it is in no loop, that was luck (try --seed)");
    }
  }

  Hazards hazards;
  RaceLog races;

 private:
  void on_host_access(const trace::HostAction& action, Clock& thread, Epoch epoch) override {
    enter_process_of(action.thread);
    footprints_.of(action, touches_);
    look(thread, epoch);
    for (const Conflict& conflict : conflicts_) {
      if (conflict.earlier.node == no_node) continue;
      if (!conflict.earlier.is_pageable_side) {
        dependencies_.add(conflict, action.thread);
        judge(conflict, thread);
      } else if (!conflict.later.writes() &&
                 graph_.nodes[conflict.earlier.node].call->thread == action.thread) {
        judge(conflict, thread);
      }
    }
    if (!order_.tracks_host()) {
      drop_touches([](const Touch& touch) { return touch.mode != AccessMode::Free; });
    }
    record_touches(thread);
  }

  void on_entry(const trace::Call& call, const Clock& thread) override {
    enter_process_of(call.thread);
    if (call.kind == CallKind::Allocate && call.outcome == trace::Outcome::Success) forget(call);
    if (call.kind == CallKind::Copy && enqueues(call)) visit_host_side(call, thread);
    dependencies_.on_entry(call);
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
      give_to(call, touch);
      touch.mode = staged || download ? AccessMode::Read : AccessMode::Write;
    }
    find_conflicts();
    for (const Conflict& conflict : conflicts_) {
      if (conflict.earlier.node == no_node || conflict.earlier.is_pageable_side) continue;
      dependencies_.add(conflict, call.thread);
      if (staged) judge(conflict, thread);
    }
  }

  void on_start(NodeIndex node, const Clock& before) override {
    const trace::Call& call = *graph_.nodes[node].call;
    if (call.kind == CallKind::AllocateAsync) forget(call);
    stopwatches_.on_node(node, before);
  }

  void on_step(NodeIndex node, const NodeStep& step, Clock& own, Epoch epoch) override {
    const trace::Call& call = *graph_.nodes[node].call;
    step.is_whole ? footprints_.of(node, touches_) : footprints_.of(node, step.accesses, touches_);
    if (reads_at_call(call)) drop_touches([](const Touch& touch) { return !touch.writes(); });
    look(own, epoch);
    for (const Conflict& conflict : conflicts_) {
      if (conflict.earlier.node == node || conflict.earlier.is_pageable_side) continue;
      if (conflict.earlier.node == no_node && conflict.later.is_pageable_side) continue;
      if (conflict.earlier.node != no_node && !is_between_host_functions(conflict)) {
        dependencies_.add(conflict);
      }
      judge(conflict, own);
    }
    // A copy is done with pageable memory when its call returns. An `Async` download is not
    // promised to be, so it stays for the sake of its own thread's reads.
    drop_touches([&](const Touch& touch) {
      return touch.is_pageable_side && (call.synchronous || !touch.writes());
    });
    record_touches(own);
  }

  void on_end(NodeIndex node) override { dependencies_.on_end(node); }

  void on_return(const trace::Call& call, const Clock& thread) override {
    if (call.kind != CallKind::Free || !call.allocation ||
        call.outcome != trace::Outcome::Success) {
      return;
    }
    const trace::Allocation& block = trace_[*call.allocation];
    if (block.bytes == 0) return;
    touches_.assign(1, {{block.address, block.bytes, AccessMode::Free}, no_node});
    give_to(call, touches_.front());
    find_conflicts();
    for (const Conflict& conflict : conflicts_) {
      if (conflict.earlier.node == no_node || conflict.earlier.is_pageable_side) continue;
      judge(conflict, thread);
    }
    forget(call);
    if (call.name.view().find("Unregister") == std::string_view::npos) record_touches(thread);
  }

  static void give_to(const trace::Call& call, Touch& touch) {
    touch.node = no_node;
    touch.host = index(call.id);
    touch.in_call = true;
    touch.is_pageable_side = false;
  }

  /// Finds the conflicts of a step's touches, and orders the step after what its looks saw.
  void look(Clock& clock, Epoch epoch) {
    for (Touch& touch : touches_) touch.epoch = epoch;
    find_conflicts();
    for (const Conflict& conflict : conflicts_) {
      flags_.see(conflict, clock);
      if (conflict.earlier.node != no_node) garbage_.follow(conflict);
    }
  }

  /// At least one side is a node.
  void judge(const Conflict& conflict, const Clock& later) {
    const Touch& earlier = conflict.earlier;
    if (earlier.mode == AccessMode::Free) return judge_use_of_freed(conflict, later);
    if (earlier.node != no_node && conflict.later.node != no_node) {
      const Node& first = graph_.nodes[earlier.node];
      const Node& second = graph_.nodes[conflict.later.node];
      if (captures_.escaped_from(first, second)) return add_race(conflict, Clash::Escaped);
      const bool place_unknown = first.graph_node == nullptr || second.graph_node == nullptr;
      if (first.call == second.call && place_unknown) return;
    }
    if (early_starts_.may_overtake(conflict) && !flags_.is_deliberate(conflict))
      return add_race(conflict, Clash::Early);
    if (covers(later, earlier.epoch) || flags_.is_deliberate(conflict)) return;
    // The update that an exchange is part of speaks for it.
    if (conflict.later.manner == trace::Manner::Exchange) return;
    if (conflict.later.mode != AccessMode::Free && flags_.may_be_waiting(conflict)) return;
    add_race(conflict);
  }

  void judge_use_of_freed(const Conflict& conflict, const Clock& later) {
    if (conflict.later.node == no_node) return;
    const Node& user = graph_.nodes[conflict.later.node];
    const bool renews =
        user.allocates().has_value();  // A graph allocates at one address each time.
    if (conflict.earlier.node != no_node) {
      const bool is_after = covers(later, conflict.earlier.epoch);
      if (!is_after || !renews) add_race(conflict, is_after ? Clash::AfterFree : Clash::Unordered);
    } else if (!renews && (trace_.origin.simulated || user.graph_node != nullptr)) {
      // On a GPU the address may have been handed out again in a way that the recorder cannot see.
      add_race(conflict, Clash::AfterFree);
    }
  }

  void add_race(const Conflict& conflict, Clash clash = Clash::Unordered) {
    Race race{conflict};
    Touch& work = race.conflict.earlier;
    Touch& other = race.conflict.later;
    if (work.node > other.node && (work.node == no_node || clash == Clash::Unordered))
      std::swap(work, other);
    if (other.node == no_node && other.in_call) race.call = &trace_.calls[other.host];
    if (other.node == no_node && !other.in_call) race.action = &trace_.host_actions[other.host];
    race.clash = clash;
    if (clash == Clash::Unordered && is_between_host_functions(conflict)) {
      if (!trace_.origin.ticks) return;  // Their locks cannot be placed.
      race.clash = Clash::HostFunctions;
    }
    if (trace_.origin.simulated) {
      race.verified = (work.exact && other.exact) ||
                      (!work.exact && holds_an_end_of(other, work)) ||
                      (!other.exact && holds_an_end_of(work, other));
    } else if (is_watched(trace_)) {
      race.verified = work.exact && other.exact && !may_signal(graph_, race.conflict);
    } else {
      const bool frees = other.node == no_node && other.mode == AccessMode::Free;
      if (!frees && !is_plausible(conflict, clash)) return;
      race.verified =
          (work.is_of_tensor() && other.is_of_tensor()) ||
          (work.exact && other.exact &&
           (trace_.origin.thread_sync || other.node == no_node ||
            graph_.nodes[work.node].call->thread == graph_.nodes[other.node].call->thread));
    }
    races.add(race);
  }

  [[nodiscard]] bool is_between_host_functions(const Conflict& conflict) const {
    const auto is_function = [&](const Touch& touch) {
      return touch.node != no_node && graph_.nodes[touch.node].is(OperationKind::HostFunction);
    };
    return is_function(conflict.later) && is_function(conflict.earlier) &&
           !allocations_.overlaps(conflict.later.hull());
  }

  /// Whether the overlap holds the very address that a kernel was given, and nothing suggests that
  /// the kernel works elsewhere.
  [[nodiscard]] bool is_plausible(const Conflict& conflict, Clash clash) const {
    if (conflict.earlier.exact && conflict.later.exact) return true;
    if (conflict.later.manner == trace::Manner::NewTensor) return true;
    const std::optional<Stretch> overlap = first_overlap(conflict.earlier, conflict.later);
    const auto points_here = [&](const Touch& touch) {
      const bool is_chunk = clash == Clash::Unordered && footprints_.is_base_of_chunks(touch);
      return touch.exact || (touch.begin == overlap->begin && !is_chunk);
    };
    return overlap && points_here(conflict.earlier) && points_here(conflict.later);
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
      if (any_possible_) possible_.find(touch, conflicts_);
    }
  }

  /// Plain writes go first, as they replace all that they meet.
  void record_touches(const Clock& clock) {
    flags_.publish(touches_, clock);
    for (const bool plain_writes : {true, false}) {
      for (const Touch& touch : touches_) {
        if ((touch.writes() && !touch.synchronizing) != plain_writes) continue;
        any_possible_ = any_possible_ || !touch.exact;
        (touch.exact ? exact_ : possible_).record(touch);
        if (any_possible_ && plain_writes && touch.exact && touch.count == 1) {
          possible_.forget(touch.hull());
        }
      }
    }
  }

  /// The call's block begins a new generation.
  void forget(const trace::Call& call) {
    if (!call.allocation) return;
    const trace::Allocation& block = trace_[*call.allocation];
    exact_.forget({block.address, block.address + block.bytes});
    possible_.forget({block.address, block.address + block.bytes});
  }

  void enter_process_of(trace::ThreadId thread) {
    const trace::ProcessId process = trace_[thread].process;
    if (std::exchange(process_, process) == process) return;
    exact_.clear();
    possible_.clear();
    allocations_ = {};
    for (const trace::Allocation& each : trace_.allocations) {
      if (each.process == process && each.bytes > 0) {
        allocations_.join({each.address, each.address + each.bytes});
      }
    }
  }

  const WorkGraph& graph_;
  const trace::Trace& trace_;
  const Captures& captures_;
  HappensBefore order_;
  StopwatchCheck stopwatches_;
  Footprints footprints_;
  Flags flags_;
  EarlyStarts early_starts_;
  DependencyLog dependencies_;
  GarbageTrail garbage_;
  Shadow exact_;
  Shadow possible_;
  bool any_possible_ = false;
  std::optional<trace::ProcessId> process_;
  IntervalSet allocations_;  ///< The process's.
  // Of the step that is being visited:
  std::vector<Touch> touches_;
  std::vector<Conflict> conflicts_;
};

}  // namespace

Hazards find_hazards(const WorkGraph& graph, const Captures& captures,
                     const std::optional<trace::Window>& window) {
  DataWalk strict(graph, captures, window, Trust::Guaranteed);
  if (!strict.races.empty() || !strict.hazards.escaped.empty()) {
    const DataWalk lenient(graph, captures, window, Trust::AlsoSeen);
    strict.races.move_to(strict.hazards, lenient.races);
    strict.hazards.escaped = lenient.hazards.escaped;
  }
  strict.hazards.at_fault.resize(graph.nodes.size());
  return std::move(strict.hazards);
}

}  // namespace streams::analyze
