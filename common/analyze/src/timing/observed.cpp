/// @file
/// Reads the timestamps.
#include "timing/observed.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "model/wave_cost.hpp"
#include "timing/value_waits.hpp"

namespace streams::analyze {
namespace {

using namespace std::chrono_literals;

/// Host and device timestamps disagree by about this much, and engines hand over within it.
constexpr Time slack = 10us;

Time median_or(std::vector<Time>& samples, profile::Duration assumed) {
  if (samples.empty()) return model::ticks(assumed);
  const auto middle = samples.begin() + static_cast<std::ptrdiff_t>((samples.size() - 1) / 2);
  std::nth_element(samples.begin(), middle, samples.end());
  return *middle;
}

WaitCause cause_of(Reason reason) {
  switch (reason) {
    case Reason::DefaultStream:
      return WaitCause::DefaultStream;
    case Reason::EventWait:
      return WaitCause::EventWait;
    case Reason::GraphOrder:
      return WaitCause::Graph;
    case Reason::PeerCopy:
      return WaitCause::PeerCopy;
    case Reason::ModuleLoad:
      return WaitCause::ModuleLoad;
    default:
      return WaitCause::StreamOrder;
  }
}

WaitCause cause_of(Engine engine) {
  if (engine == Engine::Compute) return WaitCause::DeviceFull;
  return engine == Engine::HostFunctions ? WaitCause::HostFunctionThread : WaitCause::CopyEngine;
}

/// With this much work unfinished, a slow call was probably waiting for room in the queue.
bool has_backlog(const WorkGraph& graph, const trace::Call& call) {
  constexpr NodeIndex depth = 256;
  const NodeIndex node = graph.first_node(call.id);
  if (node < depth) return false;
  const auto is_unfinished = [&](const Node& older) {
    return older.operation != nullptr && older.operation->time.end > call.time.start &&
           older.call->time.start <= call.time.start;
  };
  const auto first = graph.nodes.begin() + (node - depth);
  return std::any_of(first, first + 4, is_unfinished);
}

Time median_call(const WorkGraph& graph, const profile::Calls& assumed) {
  std::vector<Time> samples;
  for (const Node& node : graph.nodes) {
    const trace::Call& call = *node.call;
    if (node.operation != nullptr && node.ends_call && !call.loads_module && !call.synchronous &&
        !is_pageable(call.transfer) && !has_backlog(graph, call)) {
      samples.push_back(call.time.duration());
    }
  }
  return median_or(samples, assumed.launch);
}

/// Calls that threads make at once may enter a stream in any order. By operation: the node that
/// really ran before it in its stream, if that was another thread's.
std::unordered_map<OperationIndex, NodeIndex> find_ran_before(const WorkGraph& graph) {
  std::unordered_map<OperationIndex, NodeIndex> ran_before;
  if (graph.trace.threads.size() == 1) return ran_before;
  std::vector<NodeIndex> latest(graph.trace.streams.size(), no_node);
  for (OperationIndex i = 0; i < graph.trace.operations.size(); ++i) {
    const NodeIndex node = graph.node_of_operation[i];
    if (node == no_node) continue;
    const NodeIndex before = std::exchange(latest[index(graph.nodes[node].stream())], node);
    if (before != no_node && graph.nodes[before].call->thread != graph.nodes[node].call->thread) {
      ran_before.emplace(i, before);
    }
  }
  return ran_before;
}

class Observer {
 public:
  Observer(const WorkGraph& graph, const Hardware& hardware, Observed& observed)
      : graph_(graph),
        hardware_(hardware),
        observed_(observed),
        threads_(graph.trace.threads.size()),
        stream_queues_(graph.trace.streams.size()),
        ran_before_(find_ran_before(graph)) {}

  void add(const trace::Call& call) {
    const NodeIndex first = graph_.first_node(call.id);
    const NodeIndex end = graph_.end_node(call.id);
    const bool may_wait = !graph_.return_after[index(call.id)].empty() && !call.loads_module;
    const bool held = first != end && holds_host(graph_.nodes[first]);
    Time issued = call.time.end;
    if (may_wait || held) issued = std::min(issued, call.time.start + observed_.usual_call);
    for (NodeIndex node = first; node != end; ++node) {
      if (const trace::Operation* operation = graph_.nodes[node].operation) {
        issued = std::clamp(operation->time.start, call.time.start, issued);
      }
    }
    if (call.loads_module) time_call(call, issued);
    for (NodeIndex node = first; node != end; ++node) time_node(node, issued);
    if (!call.loads_module) time_call(call, issued);
  }

  /// Recording slows a graph's nodes down to the pace of a stream's kernels.
  void refine(profile::Profile& profile) {
    profile::Latency& latency = profile.latency;
    profile.call.launch = profile.call.copy = observed_.usual_call;
    latency.submit = latency.submit_copy = median_or(submits_, latency.submit);
    latency.graph_edge = latency.same_engine = median_or(same_engine_, latency.same_engine);
    latency.cross_engine = median_or(cross_engine_, latency.cross_engine);
    observed_.engine_gap = median_or(engine_gaps_, {});
  }

 private:
  /// The last time that a thread waited for the device.
  struct Awaited {
    NodeIndex operation = no_node;
    Time until{};
    Time length{};
  };

  using Queue = std::tuple<trace::ProcessId, trace::DeviceId, std::uint32_t>;

  [[nodiscard]] NodeIndex operation_behind(NodeIndex node) const {
    return graph_.nodes[node].operation != nullptr ? node : observed_.nodes[node].blocker;
  }

  void time_call(const trace::Call& call, Time issued) {
    CallTiming timing;
    const Time waits_from = call.loads_module ? call.time.start : issued;
    Time waited_until = waits_from;
    const auto wait_for = [&](NodeIndex node) {
      const Time end = std::min(observed_.nodes[node].end, call.time.end);
      if (end > waited_until) std::tie(waited_until, timing.waited_for) = std::pair(end, node);
    };
    for (const Prerequisite& link : graph_.return_after[index(call.id)]) {
      if (link.from < observed_.nodes.size() && observed_.held(link, call)) wait_for(link.from);
    }
    const NodeIndex own = graph_.first_node(call.id);
    if (own < observed_.nodes.size() && holds_host(graph_.nodes[own])) wait_for(own);
    timing.blocked = waited_until - waits_from;
    Time cost = std::max(Time{}, issued - (call.loads_module ? waited_until : call.time.start));
    if (enqueues(call) && !call.loads_module && has_backlog(graph_, call)) {
      cost = std::min(cost, observed_.usual_call);
    }
    timing.cost = cost;
    observed_.calls.push_back(timing);
    if (timing.waited_for == no_node) return;
    threads_[index(call.thread)] = {operation_behind(timing.waited_for), call.time.end,
                                    waited_until - waits_from};
  }

  void time_node(NodeIndex node, Time issued) {
    const Node& work = graph_.nodes[node];
    const Awaited& awaited = threads_[index(work.call->thread)];
    NodeTiming timing{issued, issued, {}, WaitCause::Host, awaited.operation};
    if (awaited.operation != no_node && issued - awaited.until < awaited.length) {
      timing.cause = work.call->loads_module && awaited.until == work.call->time.end
                         ? WaitCause::ModuleLoad
                         : WaitCause::HostBlocked;
    }
    const Time latest =
        work.operation != nullptr ? work.operation->time.start + slack : Time::max();
    for (const Prerequisite& link : graph_.start_after[node]) {
      const NodeTiming& earlier = observed_.nodes[link.from];
      // A programmatic launch starts at the trigger, whose time only that start tells.
      const Time end = link.programmatic ? std::min(earlier.end, latest - slack) : earlier.end;
      if (end <= timing.ready || end > latest) continue;
      // A marker only passes on what it waited for itself.
      const bool passed_on =
          graph_.nodes[link.from].operation == nullptr &&
          (link.reason == Reason::StreamOrder || link.reason == Reason::GraphOrder);
      timing.ready = end;
      timing.cause = passed_on ? earlier.cause : cause_of(link.reason);
      timing.blocker = operation_behind(link.from);
    }
    look_behind_value_wait(timing);
    if (work.operation != nullptr) follow_other_threads(node, latest, timing);
    join_queue(node, latest, timing);
    timing.end = work.operation != nullptr ? work.operation->time.end : timing.ready;
    if (work.operation != nullptr) note_start(node, timing);
    observed_.nodes.push_back(timing);
  }

  /// A wait for a value only passes on the write that ended it.
  void look_behind_value_wait(NodeTiming& timing) const {
    const auto found = observed_.value_writers.find(timing.blocker);
    if (found == observed_.value_writers.end() || timing.cause != WaitCause::StreamOrder) return;
    const auto [wait, writer] = *found;
    if (graph_.nodes[writer].operation->time.end <= graph_.nodes[wait].operation->time.start)
      return;
    timing.cause = WaitCause::Value;
    timing.blocker = writer;
  }

  void follow_other_threads(NodeIndex node, Time latest, NodeTiming& timing) const {
    const auto before = ran_before_.find(graph_.operation_index(node));
    if (before == ran_before_.end()) return;
    const Time end = graph_.nodes[before->second].operation->time.end;
    if (end <= timing.ready || end > latest) return;
    timing.ready = end;
    timing.cause = WaitCause::StreamOrder;
    timing.blocker = before->second;
  }

  /// A hardware queue hands its work over in order, so work waits while that ahead of it does.
  void join_queue(NodeIndex node, Time latest, NodeTiming& timing) {
    const Node& work = graph_.nodes[node];
    const trace::Stream& stream = graph_.stream_of(node);
    NodeIndex*& tail = stream_queues_[index(stream.id)];
    if (work.operation != nullptr) {
      if (!work.operation->channel || work.call->kind == CallKind::GraphLaunch) return;
      tail =
          &queues_.try_emplace({stream.process, stream.device, *work.operation->channel}, no_node)
               .first->second;
    } else if (tail == nullptr || !stalls_queue(*work.call)) {
      return;
    }
    const NodeIndex ahead = std::exchange(*tail, node);
    if (ahead == no_node || graph_.nodes[ahead].stream() == stream.id) return;
    const NodeTiming& head = observed_.nodes[ahead];
    if (head.ready > latest) return;
    observed_.queued_behind.resize(graph_.nodes.size(), no_node);
    observed_.queued_behind[node] = ahead;
    if (head.ready <= timing.ready) return;
    timing.ready = head.ready;
    timing.cause = WaitCause::SharedQueue;
    timing.blocker = head.blocker;
  }

  [[nodiscard]] bool stalls_queue(const trace::Call& call) const {
    if (call.kind == CallKind::StreamWait) return true;
    return call.kind == CallKind::EventRecord && call.event && graph_.trace[*call.event].timing;
  }

  void note_start(NodeIndex node, NodeTiming& timing) {
    const Time start = graph_.nodes[node].operation->time.start;
    const Usage& usage = hardware_.usage[graph_.operation_index(node)];
    const Engine engine = hardware_.resources[usage.resource].engine;
    timing.ready = std::min(timing.ready, start);
    const auto [full, filled_by] = hardware_.full_before[graph_.operation_index(node)];
    // A slow handover does not change what most of the wait was for.
    const Time handover = std::max(engine == Engine::HostFunctions ? 10 * slack : slack,
                                   full.end - std::max(full.start, timing.ready));
    const bool took_over = engine != Engine::Compute && filled_by &&
                           graph_.trace.operations[*filled_by].time.end <= start;
    if (filled_by && full.end > timing.ready && full.end + handover >= start &&
        (full.end < start || start - timing.ready > slack || took_over)) {
      timing.cause = cause_of(engine);
      timing.blocker = graph_.node_of_operation[*filled_by];
      if (timing.cause == WaitCause::CopyEngine) engine_gaps_.push_back(start - full.end);
    } else if (engine != Engine::HostFunctions && !holds_host(graph_.nodes[node]) &&
               graph_.primary_of(node) == no_node) {
      const bool after_kernel =
          timing.blocker != no_node && graph_.nodes[timing.blocker].is(OperationKind::Kernel);
      if (timing.ready <= timing.issued) {
        submits_.push_back(start - timing.ready);
      } else if (after_kernel || engine == Engine::Compute) {
        const bool is_same = after_kernel && engine == Engine::Compute;
        (is_same ? same_engine_ : cross_engine_).push_back(start - timing.ready);
      } else if (full.end == timing.ready) {
        engine_gaps_.push_back(start - full.end);
      }
    }
  }

  const WorkGraph& graph_;
  const Hardware& hardware_;
  Observed& observed_;
  std::vector<Awaited> threads_;
  std::map<Queue, NodeIndex> queues_;      ///< The last node in each.
  std::vector<NodeIndex*> stream_queues_;  ///< The queue that each stream used last.
  std::unordered_map<OperationIndex, NodeIndex> ran_before_;
  std::vector<Time> submits_;
  std::vector<Time> same_engine_;
  std::vector<Time> cross_engine_;
  std::vector<Time> engine_gaps_;
};

}  // namespace

Observed::Observed(const WorkGraph& graph, Hardware& hardware)
    : value_writers(find_value_writers(graph)) {
  support::reserve_large(calls, graph.trace.calls.size());
  support::reserve_large(nodes, graph.nodes.size());
  usual_call = median_call(graph, hardware.profile.call);
  Observer observer(graph, hardware, *this);
  for (const trace::Call& call : graph.trace.calls) observer.add(call);
  if (!hardware.is_modelled) observer.refine(hardware.profile);
  hardware.full_before = std::vector<Fullness>();
}

bool Observed::held(const Prerequisite& link, const trace::Call& call) const {
  return link.strength == Strength::Guaranteed || nodes[link.from].end <= call.time.end + slack;
}

bool waited_on_device(const WorkGraph& graph, const Observed& observed, NodeIndex node,
                      const Prerequisite& link) {
  const trace::Operation* operation = graph.nodes[node].operation;
  return operation != nullptr && observed.nodes[link.from].end <= operation->time.start + slack;
}

bool holds_host(const Node& node) {
  if (node.call->kind != CallKind::Copy || node.operation == nullptr) return false;
  const trace::Interval copy = node.operation->time;
  return is_pageable(node.call->transfer) && node.call->time.end > copy.start + copy.duration() / 2;
}

bool is_contention(WaitCause cause) {
  return cause == WaitCause::CopyEngine || cause == WaitCause::DeviceFull ||
         cause == WaitCause::HostFunctionThread;
}

}  // namespace streams::analyze
