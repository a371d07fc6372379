/// @file
/// Where each kind of id is mentioned.
#include "ids.hpp"

namespace streams::trace {
namespace {

template <typename Id>
void map_id(Id& id, const IdMap<Id>& map) {
  id = map(id).value_or(id);
}

template <typename Id>
void map_id(std::optional<Id>& id, const IdMap<Id>& map) {
  if (id) id = map(*id);
}

template <typename Record, typename Member, typename Id>
void map_member(std::vector<Record>& records, Member Record::* member, const IdMap<Id>& map) {
  for (Record& record : records) map_id(record.*member, map);
}

}  // namespace

void map_ids(Trace& trace, const IdMap<ProcessId>& map) {
  map_member(trace.processes, &Process::id, map);
  map_member(trace.threads, &Thread::process, map);
  map_member(trace.streams, &Stream::process, map);
  map_member(trace.allocations, &Allocation::process, map);
  map_member(trace.page_faults, &PageFaults::process, map);
}

void map_ids(Trace& trace, const IdMap<ThreadId>& map) {
  map_member(trace.threads, &Thread::id, map);
  map_member(trace.calls, &Call::thread, map);
  map_member(trace.host_actions, &HostAction::thread, map);
  map_member(trace.ranges, &Range::thread, map);
  map_member(trace.overheads, &Overhead::thread, map);
}

void map_ids(Trace& trace, const IdMap<DeviceId>& map) {
  map_member(trace.devices, &Device::id, map);
  map_member(trace.streams, &Stream::device, map);
  map_member(trace.calls, &Call::device, map);
  map_member(trace.page_faults, &PageFaults::device, map);
  for (Call& call : trace.calls) {
    if (!call.peers) continue;
    map_id(call.peers->from, map);
    map_id(call.peers->to, map);
  }
}

void map_ids(Trace& trace, const IdMap<StreamId>& map) {
  map_member(trace.streams, &Stream::id, map);
  map_member(trace.calls, &Call::stream, map);
  map_member(trace.operations, &Operation::stream, map);
}

void map_ids(Trace& trace, const IdMap<EventId>& map) {
  map_member(trace.events, &Event::id, map);
  map_member(trace.calls, &Call::event, map);
  map_member(trace.calls, &Call::end_event, map);
}

void map_ids(Trace& trace, const IdMap<GraphId>& map) {
  map_member(trace.graphs, &Graph::id, map);
  map_member(trace.calls, &Call::graph, map);
}

void map_ids(Trace& trace, const IdMap<AllocationId>& map) {
  map_member(trace.allocations, &Allocation::id, map);
  map_member(trace.calls, &Call::allocation, map);
}

void map_ids(Trace& trace, const IdMap<SiteId>& map) {
  map_member(trace.sites, &Site::id, map);
  map_member(trace.calls, &Call::site, map);
  map_member(trace.host_actions, &HostAction::site, map);
}

void map_ids(Trace& trace, const IdMap<CallId>& map) {
  map_member(trace.calls, &Call::id, map);
  map_member(trace.calls, &Call::inside, map);
  map_member(trace.operations, &Operation::call, map);
  map_member(trace.host_actions, &HostAction::after, map);
  map_member(trace.host_actions, &HostAction::inside, map);
  map_member(trace.page_faults, &PageFaults::call, map);
}

}  // namespace streams::trace
