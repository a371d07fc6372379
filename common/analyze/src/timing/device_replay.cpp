/// @file
/// The device's half of a replay.
#include "timing/device_replay.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

constexpr std::uint64_t most_chunks = 16;
constexpr Nanos shortest_chunk = 25'000;

/// No program relies on that wait, so it says nothing of data that the two might share.
bool follows_only_to_load(const WorkGraph& graph, NodeIndex node, NodeIndex earlier) {
  if (!graph.nodes[node].call->loads_module) return false;
  bool to_load = false;
  for (const Prerequisite& link : graph.start_after[node]) {
    if (link.reason != Reason::ModuleLoad && link.from >= earlier) return false;
    to_load = to_load || link.from == earlier;
  }
  return to_load;
}

}  // namespace

DeviceReplay::DeviceReplay(const Script& script, Causes removed, Schedule& schedule,
                           NodeIndex first, Time origin)
    : script_(script),
      analysis_(script.analysis),
      removed_(removed),
      schedule_(schedule),
      first_(first),
      origin_(origin) {}

void DeviceReplay::add(NodeIndex node, Moment issued) {
  // Nodes in between belong to calls outside the window.
  while (first_ + played_.size() < node) played_.push_back(played(first_ + played_.size()));
  const Node& work = analysis_.graph.nodes[node];
  const bool moved = is_moved(node);
  Moment gate;
  Moment before;
  Moment settled;
  for (const Prerequisite& link : analysis_.graph.start_after[node]) {
    const Played earlier = played(link.from);
    if (link.reason == Reason::ModuleLoad) {
      if (waits_to_load(node, link)) gate = schedule_.later(gate, earlier.covered);
      continue;
    }
    settled = schedule_.later(settled, earlier.settled);
    const bool in_stream = follows_in_stream(analysis_.graph, node, link);
    if (in_stream) before = schedule_.later(before, earlier.covered);
    if (is_removed(link)) continue;
    gate = schedule_.later(gate, in_stream ? earlier.gate : earlier.covered);
  }
  const bool is_wait = work.call->kind == CallKind::StreamWait;
  const bool is_record = work.call->kind == CallKind::EventRecord;
  Moment ready = after_data(node, moved ? gate : schedule_.later(gate, before));
  const NodeIndex ahead = script_.queued_behind(node);
  if (ahead != no_node && !moved && !removed_.has(FindingId::SharedQueue)) {
    ready = schedule_.later(ready, played(ahead).dispatched);
  }
  Played result;
  result.dispatched = result.end = schedule_.later(ready, issued);
  if (work.operation != nullptr) {
    const Moment start =
        schedule_.later(ready + latency(node, false), issued + latency(node, true));
    result.end = is_chunked(node) ? add_chunks(node, start) : schedule_.add(demand_of(node), start);
  }
  result.covered = moved ? schedule_.later(result.end, before) : result.end;
  result.gate = moved || is_wait || is_record ? gate : result.end;
  result.settled = schedule_.later(result.covered, settled);
  played_.push_back(result);
}

DeviceReplay::Played DeviceReplay::played(NodeIndex node) const {
  if (node >= first_ && node - first_ < played_.size()) return played_[node - first_];
  const NodeTiming& timing = analysis_.observed.nodes[node];
  const Moment end{Moment::no_task, std::max(0.0, nanos(timing.end - origin_))};
  return {{Moment::no_task, std::max(0.0, nanos(timing.ready - origin_))}, end, end, end, end};
}

bool DeviceReplay::is_moved(NodeIndex node) const {
  return removed_.has(cause_of_serial_order(analysis_.graph, node)) && script_.is_movable(node);
}

bool DeviceReplay::is_chunked(NodeIndex node) const {
  return removed_.has(FindingId::SameStream) && script_.chunkable[node] && is_moved(node);
}

/// A blocking copy says that it blocks, so its memory is at fault only if it should be chunked.
bool DeviceReplay::is_pinned(NodeIndex node) const {
  const Node& work = analysis_.graph.nodes[node];
  return removed_.has(FindingId::PageableCopy) && work.call->kind == CallKind::Copy &&
         work.operation != nullptr && is_pageable(work.call->transfer) &&
         direction(work.call->transfer) != trace::Direction::OnHost &&
         (!work.call->synchronous || script_.chunkable[node]);
}

bool DeviceReplay::is_removed(const Prerequisite& link) const {
  return (link.reason == Reason::DefaultStream && removed_.has(FindingId::DefaultStream)) ||
         (link.reason == Reason::EventWait && removed_.has(FindingId::EventWait));
}

/// A launch that loads its kernel may return at once, and leave the wait to the device.
bool DeviceReplay::waits_to_load(NodeIndex node, const Prerequisite& link) const {
  const WorkGraph& graph = analysis_.graph;
  return graph.nodes[link.from].stream() != graph.nodes[node].stream() &&
         waited_on_device(graph, analysis_.observed, node, link) &&
         !(removed_.has(FindingId::LazyLoad) &&
           loads_out_of_turn(analysis_, *graph.nodes[node].call));
}

/// Data that was not really waited for is a race, or an overestimate of a kernel's reach.
Moment DeviceReplay::after_data(NodeIndex node, Moment ready) {
  const trace::Operation* operation = analysis_.graph.nodes[node].operation;
  const Time start =
      operation != nullptr ? operation->time.start : analysis_.observed.nodes[node].end;
  const bool chunked = is_chunked(node);
  for (const NodeIndex earlier : analysis_.hazards.depends_on[node]) {
    if (analysis_.observed.nodes[earlier].end > start) continue;
    if (follows_only_to_load(analysis_.graph, node, earlier)) continue;
    if (!chunked || chunk_ends_.count(earlier) == 0) ready = schedule_.later(ready, end(earlier));
  }
  return ready;
}

Demand DeviceReplay::demand_of(NodeIndex node) const {
  const Node& work = analysis_.graph.nodes[node];
  const Usage& usage = analysis_.usage_of(node);
  Demand demand{usage.resource, usage.share,
                is_pinned(node) ? pinned_time(analysis_, node) : usage.work};
  if (work.is(OperationKind::Kernel)) {
    demand.priority = analysis_.graph.stream_of(node).priority;
    const auto stall = script_.fault_stalls.find(work.call->id);
    if (removed_.has(FindingId::PageFaults) && stall != script_.fault_stalls.end()) {
      demand.work = std::max(demand.work - stall->second, demand.work / 20);
    }
  } else if (!work.is(OperationKind::HostFunction)) {
    demand.work += nanos(analysis_.observed.usual.engine);
  } else if (removed_.has(FindingId::HostFunction)) {
    // Handed to a thread: the stream goes on at once, unless it needs the result.
    demand.share = 0;
    if (script_.feeds_device.count(node) == 0) demand.work = 0;
  }
  return demand;
}

/// An operation keeps its own delay if it is bound as it was; otherwise it gets the usual one.
Nanos DeviceReplay::latency(NodeIndex node, bool after_issue) const {
  const Node& work = analysis_.graph.nodes[node];
  if (removed_.has_instant_host()) return 0;
  const NodeTiming& timing = analysis_.observed.nodes[node];
  const Latencies& usual = analysis_.observed.usual;
  const bool as_observed = !is_contention(timing.cause) && !is_pinned(node) &&
                           (timing.ready <= timing.issued) == after_issue;
  const Time usual_delay = after_issue ? usual.submit : usual.dependency;
  const Time delay = as_observed ? work.operation->time.start - timing.ready : usual_delay;
  const bool as_in_graph =
      removed_.has(FindingId::LaunchBound) && !after_issue && work.is(OperationKind::Kernel);
  return nanos(as_in_graph ? std::max(Time{}, delay - usual_delay) : delay);
}

Moment DeviceReplay::add_chunks(NodeIndex node, Moment ready) {
  Demand demand = demand_of(node);
  const bool is_copy = analysis_.graph.nodes[node].is(OperationKind::Copy);
  const auto count = is_copy ? std::clamp(static_cast<std::uint64_t>(demand.work / shortest_chunk),
                                          std::uint64_t{1}, most_chunks)
                             : most_chunks;
  const Nanos overhead = is_copy ? std::min(copy_overhead, demand.work) : 0;
  demand.work = overhead + ((demand.work - overhead) / static_cast<double>(count));
  std::vector<Moment> ends;
  for (std::uint64_t chunk = 1; chunk <= count; ++chunk) {
    for (const NodeIndex earlier : analysis_.hazards.depends_on[node]) {
      const auto others = chunk_ends_.find(earlier);
      if (others == chunk_ends_.end()) continue;
      const Moment needed = others->second[((chunk * others->second.size()) - 1) / count];
      ready = schedule_.later(ready, needed + nanos(analysis_.observed.usual.dependency));
    }
    demand.piece = static_cast<std::uint32_t>((chunk - 1) * most_chunks / count);
    ready = ends.emplace_back(schedule_.add(demand, ready));
  }
  chunk_ends_[node] = std::move(ends);
  return ready;
}

}  // namespace streams::analyze
