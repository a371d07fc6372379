/// @file
/// Brings a producer's records into the form that every consumer relies on.
#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "ids.hpp"
#include "places.hpp"
#include "schema.hpp"
#include "sites.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "trace/ordering.hpp"
#include "trace/trace.hpp"

namespace streams::trace {
namespace {

constexpr std::size_t most_devices = 1024;
constexpr Time latest_time{std::int64_t{1} << 62U};  // Leaves room to add durations to any time.
constexpr Time longest_total{std::int64_t{1} << 58U};

[[noreturn]] void contradiction(const std::string& what) { throw support::Error(what); }

/// What records are sorted by: first one number, then another.
using SortKey = std::pair<std::int64_t, std::int64_t>;

template <typename Id>
std::int64_t rank(Id id) {
  return static_cast<std::int64_t>(index(id));
}

/// A stable sort that moves each record once, since records are large.
template <typename Record, typename KeyOf>
void sort_records(std::vector<Record>& records, KeyOf key_of) {
  const auto is_before = [&](const Record& a, const Record& b) { return key_of(a) < key_of(b); };
  if (std::is_sorted(records.begin(), records.end(), is_before)) return;
  std::vector<std::pair<SortKey, std::size_t>> order;
  order.reserve(records.size());
  for (const Record& record : records) order.emplace_back(key_of(record), order.size());
  std::sort(order.begin(), order.end());
  for (std::size_t first = 0; first < order.size(); ++first) {
    std::size_t at = first;
    for (; order[at].second != first; at = std::exchange(order[at].second, at)) {
      std::swap(records[at], records[order[at].second]);
    }
    order[at].second = at;
  }
}

void check_streams_are_declared(const Trace& trace, const Places& used) {
  Places declared;
  for (const Stream& stream : trace.streams) declared.add(index(stream.id));
  declared.sort();
  for (const std::size_t id : used.ids()) {
    if (!declared.of(id)) {
      contradiction("stream " + std::to_string(id) + " is used but never declared");
    }
  }
}

/// Puts each record at its id, and blank ones in the holes. Of two with one id, the later stays.
template <typename Record>
void place_records(std::vector<Record>& table, std::size_t count) {
  std::vector<Record> placed(count);
  for (std::size_t i = 0; i < count; ++i) placed[i].id = static_cast<decltype(Record::id)>(i);
  for (Record& record : table) placed[index(record.id)] = std::move(record);
  table.swap(placed);
}

template <typename Record>
void renumber_table(Trace& trace, std::vector<Record>& table, const Mentions& mentions) {
  using Id = decltype(Record::id);
  const Places places = mentions.of<Id>();
  if (!places.is_dense()) {
    map_ids<Id>(trace, [&](Id id) { return static_cast<Id>(*places.of(index(id))); });
  }
  place_records(table, places.ids().size());
}

/// Device ids are ordinals that users know, so holes are filled instead of closed.
void fill_devices(Trace& trace, const Places& used) {
  const std::size_t count = used.ids().empty() ? 0 : used.ids().back() + 1;
  if (count > most_devices) contradiction("device " + std::to_string(count - 1) + " cannot exist");
  place_records(trace.devices, count);
}

/// As in any trace that was normalized before it was saved.
bool has_numbered_calls(const Trace& trace, const Mentions& mentions) {
  ProcessId process{};
  for (std::size_t i = 0; i < trace.calls.size(); ++i) {
    const Call& call = trace.calls[i];
    if (index(call.id) != i || trace[call.thread].process < process) return false;
    process = trace[call.thread].process;
  }
  return mentions.calls_end() == trace.calls.size();
}

/// Mentions of a call that is missing are dropped, since a crashed process may have lost it.
void renumber_calls(Trace& trace) {
  sort_records(trace.calls, [&](const Call& call) {
    return SortKey(rank(trace[call.thread].process), rank(call.id));
  });
  Places places;
  for (const Call& call : trace.calls) places.add(index(call.id));
  places.sort();
  const std::vector<std::size_t>& ids = places.ids();
  if (ids.size() != trace.calls.size()) contradiction("two calls have the same id");
  for (HostAction& action : trace.host_actions) {
    if (!action.after) continue;
    const auto next = std::upper_bound(ids.begin(), ids.end(), index(*action.after));
    if (next != ids.begin()) action.after = static_cast<CallId>(*std::prev(next));
  }
  std::vector<CallId> new_ids(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    new_ids[*places.of(index(trace.calls[i].id))] = static_cast<CallId>(i);
  }
  map_ids<CallId>(trace, [&](CallId id) {
    const std::optional<std::size_t> place = places.of(index(id));
    return place ? std::optional(new_ids[*place]) : std::nullopt;
  });
}

template <typename List>
void check_accesses(List& accesses) {
  const auto is_empty = [](const Access& access) { return access.bytes == 0 || access.count == 0; };
  if (std::any_of(accesses.begin(), accesses.end(), is_empty)) {
    std::vector<Access>& own = accesses;
    own.erase(std::remove_if(own.begin(), own.end(), is_empty), own.end());
  }
  for (const Access& access : accesses) {
    const std::uint64_t room = std::numeric_limits<std::uint64_t>::max() - access.address;
    if (access.bytes > room ||
        (access.stride > 0 && access.stride > (room - access.bytes) / access.count)) {
      contradiction("an access reaches past the end of memory");
    }
  }
}

void check_times(const Trace& trace) {
  Time total{};
  schema::for_each_record(trace, [&](const auto& record) {
    using Record = std::decay_t<decltype(record)>;
    if constexpr (schema::is_timed<Record>) {
      const Interval time = record.time;
      if (time.start < Time::zero() || time.end < time.start || time.end >= latest_time) {
        contradiction("one " + std::string(schema::category<Record>()) + " has impossible times");
      }
      total += time.duration();
      if (total > longest_total) contradiction("its durations add up to many years");
    }
  });
  for (const HostAction& action : trace.host_actions) {
    if (action.time < Time::zero() || action.time >= latest_time) {
      contradiction("one host-action has an impossible time");
    }
  }
}

void check_contents(Trace& trace) {
  for (Call& call : trace.calls) {
    check_accesses(call.accesses);
    const bool waits = call.kind == CallKind::StreamSync || call.kind == CallKind::StreamQuery;
    const bool needs_stream = enqueues(call) || (waits && call.outcome == Outcome::Success);
    const auto what = [&] { return "a call of " + support::printable(call.name.view()); };
    if (needs_stream && !call.stream) contradiction(what() + " has no stream");
    if (call.stream && trace[*call.stream].process != trace[call.thread].process) {
      contradiction(what() + " uses another process's stream");
    }
  }
  for (HostAction& action : trace.host_actions) check_accesses(action.accesses);
  for (const Allocation& allocation : trace.allocations) {
    if (allocation.address + allocation.bytes < allocation.address) {
      contradiction("an allocation reaches past the end of memory");
    }
  }
  for (Graph& graph : trace.graphs) {
    for (GraphNode& node : graph.nodes) {
      check_accesses(node.accesses);
      for (const std::uint32_t dependency : node.dependencies) {
        if (dependency >= graph.nodes.size()) contradiction("a graph depends on a missing node");
      }
    }
  }
}

void complete(Transfer& transfer, const Transfer& other) {
  if (transfer.bytes == 0) transfer.bytes = other.bytes;
  if (transfer.from == MemoryKind::Unknown) transfer.from = other.from;
  if (transfer.to == MemoryKind::Unknown) transfer.to = other.to;
}

void complete_operations(Trace& trace) {
  for (Operation& operation : trace.operations) {
    check_accesses(operation.accesses);
    if (operation.call) {
      Call& call = trace.calls[index(*operation.call)];
      if (!operation.stream) operation.stream = call.stream;
      if (call.kind != CallKind::GraphLaunch) {
        complete(operation.transfer, call.transfer);
        complete(call.transfer, operation.transfer);
      }
    }
    if (!operation.stream) contradiction("an operation has neither a stream nor a call with one");
  }
}

void number_streams(Trace& trace) {
  std::vector<std::uint32_t> counts(trace.processes.size());
  for (Stream& stream : trace.streams) {
    if (stream.kind != StreamKind::Legacy) stream.number = ++counts[index(stream.process)];
  }
}

void mark_module_loads(Trace& trace) {
  std::set<std::pair<ThreadId, Time>> loads;
  for (const Overhead& overhead : trace.overheads) {
    if (overhead.kind != OverheadKind::ModuleLoad) continue;
    loads.emplace(overhead.thread, overhead.time.start);
  }
  if (loads.empty()) return;
  for (Call& call : trace.calls) {
    if (call.kind != CallKind::Launch) continue;
    const auto load = loads.lower_bound({call.thread, call.time.start});
    if (load != loads.end() && *load < std::pair(call.thread, call.time.end)) {
      call.loads_module = true;
    }
  }
}

/// Gives a device's faults to the kernel that started last among those running at the time.
void attribute_page_faults(Trace& trace) {
  sort_records(trace.page_faults,
               [](const PageFaults& each) { return SortKey(each.time.start.count(), 0); });
  std::map<std::pair<ProcessId, DeviceId>, std::vector<const Operation*>> started;
  auto next = trace.operations.begin();
  for (PageFaults& faults : trace.page_faults) {
    for (; next != trace.operations.end() && next->time.start <= faults.time.start; ++next) {
      const Stream& stream = trace[*next->stream];
      if (next->kind != OperationKind::Kernel) continue;
      started[{stream.process, stream.device}].push_back(&*next);
    }
    auto& kernels = started[{faults.process, faults.device}];
    while (!kernels.empty() && kernels.back()->time.end <= faults.time.start) kernels.pop_back();
    if (faults.to_device && !faults.call && !kernels.empty()) faults.call = kernels.back()->call;
  }
}

}  // namespace

void normalize(Trace& trace) {
  check_times(trace);
  const Mentions mentions(trace);
  check_streams_are_declared(trace, mentions.of<StreamId>());
  for_each_table([&](auto table) { renumber_table(trace, trace.*table, mentions); });
  number_streams(trace);
  fill_devices(trace, mentions.of<DeviceId>());
  if (!has_numbered_calls(trace, mentions)) renumber_calls(trace);
  check_contents(trace);
  complete_operations(trace);

  sort_records(trace.operations,
               [](const Operation& each) { return SortKey(each.time.start.count(), 0); });
  sort_records(trace.ranges, [](const Range& each) {
    return SortKey(each.time.start.count(), -each.time.end.count());
  });
  sort_records(trace.host_actions, [&](const HostAction& each) {
    const std::int64_t process = rank(trace[each.thread].process) << 33U;
    return SortKey(process + (each.after ? rank(*each.after) + 1 : 0), each.tick);
  });
  mark_telling_callers(trace);
  mark_module_loads(trace);
  attribute_page_faults(trace);
}

}  // namespace streams::trace
