/// @file
/// Joins traces, and selects parts of them.
#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "ids.hpp"
#include "schema.hpp"
#include "trace/trace.hpp"

namespace streams::trace {
namespace {

/// Moves the ids of one of a part's tables past those that `whole` already uses.
template <typename Record>
void shift_ids(Trace& part, const std::vector<Record>& taken) {
  using Id = decltype(Record::id);
  map_ids<Id>(part, [&](Id id) { return static_cast<Id>(index(id) + taken.size()); });
}

template <typename Visit>
void for_each_time(Trace& trace, Visit visit) {
  schema::for_each_record(trace, [&](auto& record) {
    if constexpr (schema::is_timed<std::decay_t<decltype(record)>>) {
      visit(record.time.start);
      visit(record.time.end);
    }
  });
  for (HostAction& action : trace.host_actions) visit(action.time);
}

bool covers(const Window& window, ProcessId process, Time time) {
  return window.process == process && window.time.start <= time && time < window.time.end;
}

template <typename Record, typename Keep>
std::vector<Record> only(const std::vector<Record>& records, Keep keep) {
  std::vector<Record> kept;
  std::copy_if(records.begin(), records.end(), std::back_inserter(kept), keep);
  return kept;
}

/// The records of `table` that something in `part` mentions.
template <typename Record>
std::vector<Record> mentioned(Trace& part, const std::vector<Record>& table) {
  using Id = decltype(Record::id);
  std::vector<bool> used(table.size());
  map_ids<Id>(part, [&](Id id) {
    used[index(id)] = true;
    return id;
  });
  return only(table, [&](const Record& record) -> bool { return used[index(record.id)]; });
}

/// Selects the calls of a slice, and the allocations that are live during any of them.
template <typename Inside>
void slice_calls(const Trace& trace, Inside inside, Trace& part) {
  std::set<std::tuple<CallKind, ThreadId, DeviceId, std::optional<StreamId>>> syncs;
  std::vector<bool> live(trace.allocations.size(), true);
  std::size_t kept_until = 0;
  for (const Call& call : trace.calls) {
    const bool within = inside(trace[call.thread].process, call.time.start);
    const bool frees = call.kind == CallKind::Free || call.kind == CallKind::FreeAsync;
    const bool sync = call.kind == CallKind::DeviceSync || call.kind == CallKind::StreamSync;
    if (within) {
      syncs.clear();
      part.calls.push_back(call);
      kept_until = part.calls.size();
    } else if (frees && call.allocation) {
      live[index(*call.allocation)] = kept_until > 0;
    } else if (sync && kept_until > 0 &&
               syncs.emplace(call.kind, call.thread, call.device, call.stream).second) {
      part.calls.push_back(call);
    }
  }
  part.calls.resize(kept_until);
  part.allocations =
      only(trace.allocations, [&](const Allocation& each) -> bool { return live[index(each.id)]; });
}

}  // namespace

void append(Trace& whole, Trace part) {
  if (whole.processes.empty()) whole.origin = part.origin;
  if (!part.processes.empty()) {
    if (part.origin.simulated && !whole.origin.simulated)
      whole.origin.profile = part.origin.profile;
    whole.origin.simulated = whole.origin.simulated || part.origin.simulated;
    whole.origin.host_accesses = whole.origin.host_accesses && part.origin.host_accesses;
    whole.origin.thread_sync = whole.origin.thread_sync && part.origin.thread_sync;
    whole.origin.ticks = whole.origin.ticks && part.origin.ticks;
  }
  for_each_table([&](auto table) { shift_ids(part, whole.*table); });
  shift_ids(part, whole.calls);
  part.devices = only(part.devices, [](const Device& device) { return !device.name.empty(); });
  schema::for_each_field<Trace>([&](const auto& list) {
    auto& to = whole.*list.member;
    auto& from = part.*list.member;
    if (to.empty()) return to.swap(from);
    std::move(from.begin(), from.end(), std::back_inserter(to));
  });
  normalize(whole);
}

void start_at_zero(Trace& trace) {
  Time earliest = Time::max();
  for_each_time(trace, [&](Time time) { earliest = std::min(earliest, time); });
  for_each_time(trace, [&](Time& time) { time -= earliest; });
}

Window window_of(const Trace& trace, const Range& range) {
  return {range.time, trace[range.thread].process};
}

std::optional<Window> find_window(const Trace& trace, std::string_view name) {
  const auto found = std::find_if(trace.ranges.rbegin(), trace.ranges.rend(),
                                  [&](const Range& range) { return range.name == name; });
  if (found == trace.ranges.rend()) return std::nullopt;
  return window_of(trace, *found);
}

bool contains(const Trace& trace, const Window& window, const Call& call) {
  return covers(window, trace[call.thread].process, call.time.start);
}

bool contains(const Trace& trace, const Window& window, const Operation& operation) {
  if (operation.call) return contains(trace, window, trace[*operation.call]);
  return covers(window, trace[*operation.stream].process, operation.time.start);
}

Trace slice(const Trace& trace, const std::vector<Window>& windows) {
  const auto any_window = [&](auto test) {
    return std::any_of(windows.begin(), windows.end(), test);
  };
  const auto inside = [&](ProcessId process, Time time) {
    return any_window([&](const Window& window) { return covers(window, process, time); });
  };
  const auto begins_inside = [&](const auto& record) {
    return inside(trace[record.thread].process, record.time.start);
  };
  Trace part;
  part.origin = trace.origin;
  part.gaps = trace.gaps;
  part.blind_spots = trace.blind_spots;
  part.devices = trace.devices;
  slice_calls(trace, inside, part);
  part.operations = only(trace.operations, [&](const Operation& operation) {
    return any_window([&](const Window& window) { return contains(trace, window, operation); });
  });
  part.waves = only(trace.waves, [&](const Waves& waves) {
    return waves.call && begins_inside(trace[*waves.call]);
  });
  part.host_actions = only(trace.host_actions, [&](const HostAction& action) {
    return inside(trace[action.thread].process, action.time);
  });
  part.faults = only(trace.faults, [&](const Fault& fault) {
    return !fault.call || begins_inside(trace[*fault.call]);
  });
  part.ranges = only(trace.ranges, begins_inside);
  part.overheads = only(trace.overheads, begins_inside);
  part.page_faults = only(trace.page_faults, [&](const PageFaults& faults) {
    return inside(faults.process, faults.time.start);
  });
  part.streams = mentioned(part, trace.streams);
  part.graphs = mentioned(part, trace.graphs);
  part.events = mentioned(part, trace.events);
  part.sites = mentioned(part, trace.sites);
  part.threads = mentioned(part, trace.threads);
  part.processes = mentioned(part, trace.processes);
  normalize(part);
  return part;
}

}  // namespace streams::trace
