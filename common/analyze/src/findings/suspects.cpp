/// @file
/// Finds the calls behind each cause of delay.
#include "findings/suspects.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

class SuspectSearch {
 public:
  SuspectSearch(const Script& script, Suspects& suspects)
      : script_(script),
        analysis_(script.analysis),
        graph_(analysis_.graph),
        observed_(analysis_.observed),
        suspects_(suspects) {}

  void run() {
    std::size_t last_work = 0;
    for (std::size_t i = 0; i < script_.steps.size(); ++i) {
      const CallId call = script_.steps[i].call->id;
      for (NodeIndex node = graph_.first_node(call); node != graph_.end_node(call); ++node) {
        examine_links(node);
        if (graph_.nodes[node].operation == nullptr) continue;
        examine_operation(node);
        last_work = i;
      }
    }
    for (std::size_t i = 0; i < script_.steps.size(); ++i) {
      examine_host(script_.steps[i], i < last_work);
    }
  }

 private:
  void add(FindingId id, NodeIndex node, NodeIndex other, Time delay) {
    add(id, {graph_.nodes[node].call, node, other, std::max(delay, Time{})});
  }

  /// Those that were not seen to delay anything are kept only while another cause hides them all.
  void add(FindingId id, const Suspect& suspect) {
    std::vector<Suspect>& known = suspects_[id];
    const bool any_guilty = !known.empty() && known.back().delay > Time{};
    if (suspect.delay > Time{} && !any_guilty) known.clear();
    if (suspect.delay > Time{} || !any_guilty) known.push_back(suspect);
  }

  [[nodiscard]] bool is_legacy(NodeIndex node) const {
    return graph_.stream_of(node).kind == trace::StreamKind::Legacy;
  }

  [[nodiscard]] bool shares_data(NodeIndex node, NodeIndex earlier) const {
    const Span<NodeIndex> all = analysis_.hazards.depends_on[node];
    return std::binary_search(all.begin(), all.end(), earlier);
  }

  /// The operation that a node stands for: itself, or the last one before a marker in its stream.
  [[nodiscard]] NodeIndex operation_at(NodeIndex node) const {
    for (int tries = 0; tries < 8 && graph_.nodes[node].operation == nullptr; ++tries) {
      const Span<Prerequisite> links = graph_.start_after[node];
      if (links.empty()) break;
      node = links.begin()->from;
    }
    return node;
  }

  void examine_links(NodeIndex node) {
    const NodeTiming& timing = observed_.nodes[node];
    Time own_turn = timing.issued;
    for (const Prerequisite& link : graph_.start_after[node]) {
      const Time end = observed_.nodes[link.from].end;
      const Time delay = end - own_turn;
      if (link.reason == Reason::StreamOrder) own_turn = std::max(own_turn, end);
      if (link.reason == Reason::EventWait)
        add(FindingId::EventWait, node, operation_at(link.from), delay);
      if (link.reason != Reason::DefaultStream && !follows_in_stream(graph_, node, link)) continue;
      const bool independent = !shares_data(node, link.from);
      if (link.reason == Reason::DefaultStream) {
        const Time needless = independent ? delay : Time{};
        if (is_legacy(node)) add(FindingId::DefaultStream, node, link.from, needless);
        if (!is_legacy(node)) add(FindingId::DefaultStream, link.from, node, needless);
      } else if (script_.is_movable(node)) {
        examine_stream_order(node, operation_at(link.from));
      }
    }
    if (script_.queued_behind(node) != no_node) {
      const bool stalled = timing.cause == WaitCause::SharedQueue;
      add(FindingId::SharedQueue, node, timing.queued_behind,
          stalled ? timing.ready - own_turn : Time{});
    }
  }

  void examine_stream_order(NodeIndex node, NodeIndex earlier) {
    const trace::Operation* before = graph_.nodes[earlier].operation;
    const bool whole = script_.chunkable[node];
    Time delay{};
    if (before != nullptr && !shares_data(node, earlier) && !whole) {
      delay = std::min(before->time.duration(), graph_.nodes[node].operation->time.duration());
    }
    add(cause_of_serial_order(graph_, node), node, earlier, delay);
  }

  void examine_operation(NodeIndex node) {
    const Node& work = graph_.nodes[node];
    const trace::Call& call = *work.call;
    const Time duration = work.operation->time.duration();
    const bool whole = script_.chunkable[node];
    if (whole) add(FindingId::SameStream, node, no_node, duration);
    if (call.kind == CallKind::Copy && is_pageable(call.transfer) && (whole || !call.synchronous) &&
        direction(call.transfer) != trace::Direction::OnHost) {
      add(FindingId::PageableCopy, node, no_node, call.time.duration());
    }
    if (work.is(OperationKind::HostFunction)) add(FindingId::HostFunction, node, no_node, duration);
    const auto stall = script_.fault_stalls.find(call.id);
    if (work.is(OperationKind::Kernel) &&
        (stall != script_.fault_stalls.end() || script_.late_fault_stall > 0)) {
      add(FindingId::PageFaults, node, no_node,
          stall != script_.fault_stalls.end() ? to_time(stall->second) : Time{});
    }
  }

  void examine_host(const Step& step, bool work_follows) {
    const trace::Call& call = *step.call;
    const CallTiming& timing = observed_.calls[index(call.id)];
    const Span<Prerequisite> waits = graph_.return_after[index(call.id)];
    const NodeIndex own = enqueues(call) ? graph_.end_node(call.id) - 1 : no_node;
    const NodeIndex other =
        timing.waited_for == no_node ? no_node : operation_at(timing.waited_for);
    const auto suspect = [&](FindingId id, Time delay) { add(id, {&call, own, other, delay}); };
    if (step.launch_time > 0) suspect(FindingId::LaunchBound, to_time(step.launch_time));
    if (step.fault_stall > 0) suspect(FindingId::PageFaults, to_time(step.fault_stall));
    if (loads_out_of_turn(analysis_, call)) {
      const LoadWait wait = load_wait(analysis_, call);
      add(FindingId::LazyLoad, own, wait.behind == no_node ? no_node : operation_at(wait.behind),
          wait.length);
    }
    if (call.loads_module || !work_follows) return;
    if (call.kind == CallKind::Free) return suspect(FindingId::ImplicitSync, timing.blocked);
    if (!waits.empty() && call.kind != CallKind::ElapsedTime &&
        waits.begin()->reason != Reason::PageableCopy) {
      suspect(FindingId::HostSync, timing.blocked);
    }
  }

  const Script& script_;
  const Analysis& analysis_;
  const WorkGraph& graph_;
  const Observed& observed_;
  Suspects& suspects_;
};

}  // namespace

void find_suspects(const Script& script, Suspects& suspects) {
  SuspectSearch(script, suspects).run();
}

}  // namespace streams::analyze
