/// @file
/// Finds every id in a trace, records' own ids included.
#pragma once

#include <optional>
#include <type_traits>

#include "trace/trace.hpp"

namespace streams::trace {

/// Calls `visit` with the member of Trace for each table that is indexed by ids of the producer's
/// choice. A table comes before those that its records mention.
template <typename Visit>
void for_each_table(Visit visit) {
  visit(&Trace::streams);
  visit(&Trace::graphs);
  visit(&Trace::allocations);
  visit(&Trace::events);
  visit(&Trace::sites);
  visit(&Trace::threads);
  visit(&Trace::processes);
}

/// Calls `visit` with each id in the tables of resources.
template <typename Visit>
void for_each_resource_mention(Trace& trace, Visit visit) {
  const auto all = [&](auto&... ids) { (visit(ids), ...); };
  for (Process& each : trace.processes) all(each.id);
  for (Thread& each : trace.threads) all(each.id, each.process);
  for (Device& each : trace.devices) all(each.id);
  for (Stream& each : trace.streams) all(each.id, each.process, each.device);
  for (Event& each : trace.events) all(each.id);
  for (Allocation& each : trace.allocations) all(each.id, each.process);
  for (Graph& each : trace.graphs) {
    all(each.id, each.original);
    for (GraphNode& node : each.nodes) {
      all(node.call, node.records, node.awaits, node.allocates, node.frees);
    }
  }
  for (Site& each : trace.sites) all(each.id);
}

/// Calls `visit` with each id, or optional one, in the long lists of what happened.
template <typename Visit>
void for_each_activity_mention(Trace& trace, Visit visit) {
  const auto all = [&](auto&... ids) { (visit(ids), ...); };
  for (Call& each : trace.calls) {
    all(each.id, each.thread, each.device, each.stream, each.event, each.end_event, each.graph,
        each.allocation, each.site, each.inside);
    if (each.peers) all(each.peers->from, each.peers->to);
  }
  for (Operation& each : trace.operations) all(each.call, each.stream);
  for (Waves& each : trace.waves) all(each.call);
  for (HostAction& each : trace.host_actions) all(each.thread, each.after, each.inside, each.site);
  for (Fault& each : trace.faults) all(each.call, each.site, each.related, each.thread);
  for (Range& each : trace.ranges) all(each.thread);
  for (Overhead& each : trace.overheads) all(each.thread);
  for (PageFaults& each : trace.page_faults) all(each.process, each.device, each.call);
}

/// Replaces every id of one kind with what `map` returns. None empties a mention that is optional.
template <typename Id, typename Map>
void map_ids(Trace& trace, Map map) {
  const auto replace = [&](auto& mention) {
    using Mention = std::decay_t<decltype(mention)>;
    if constexpr (std::is_same_v<Mention, Id>) {
      mention = std::optional<Id>(map(mention)).value_or(mention);
    } else if constexpr (std::is_same_v<Mention, Optional<Id>>) {
      if (mention) mention = map(*mention);
    }
  };
  for_each_resource_mention(trace, replace);
  for_each_activity_mention(trace, replace);
}

}  // namespace streams::trace
