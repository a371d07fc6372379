/// @file
/// Everything of a trace that lies around the calls: the process, ranges, overheads, migrations.
#include "record/convert.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <unordered_set>

#include "calls.hpp"
#include "device_work.hpp"
#include "gaps.hpp"
#include "python_sites.hpp"
#include "sights.hpp"
#include "support/quantities.hpp"

namespace streams::record {
namespace {

using trace::GapKind;

void add_process(const Journal& journal, trace::Trace& trace) {
  constexpr std::uint32_t most_connections = 32;
  constexpr std::uint32_t warp_size = 32;
  trace::Process& process = trace.processes.emplace_back();
  process.pid = journal.pid;
  if (journal.process) {
    process.command = journal.process->tail;
    const std::uint32_t connections = std::min(journal.process->connections, most_connections);
    if (connections > 0) process.connections = connections;
  }
  std::map<std::uint32_t, const Tailed<DeviceEntry>*> devices;
  for (const auto& device : journal.devices) devices[device.id] = &device;
  for (const auto& [id, device] : devices) {
    trace.devices.push_back({trace::DeviceId{id}, std::string(device->tail),
                             device->multiprocessors, device->warps * warp_size,
                             device->copy_engines});
  }
  for (const auto& [id, frames] : journal.stacks) {
    trace::Site& site = trace.sites.emplace_back();
    site.id = static_cast<trace::SiteId>(id);
    for (const StackFrame& frame : frames) {
      site.frames.push_back({std::string(journal.text(frame.module)), frame.offset});
    }
  }
}

void add_notices(const Journal& journal, trace::Trace& trace) {
  const std::string process = "process " + std::to_string(journal.pid);
  if (const auto* const signalled = journal.find(Notice::Signalled)) {
    const int signal = static_cast<int>(signalled->value);
    add_gap(trace, GapKind::Interrupted,
            process + " was ended by signal " + std::to_string(signal) + " (" + strsignal(signal) +
                ")");
  } else if (journal.find(Notice::Finished) == nullptr && journal.lost_entries == 0) {
    add_gap(trace, GapKind::Interrupted,
            process + " was killed, left through _exit or exec, or is still running");
  }
  std::uint64_t dropped = 0;
  for (const auto& notice : journal.notices) {
    if (notice.notice == Notice::DroppedRecords) dropped += notice.value;
    if (notice.notice == Notice::Stopped) {
      add_gap(trace, GapKind::DroppedRecords, "CUPTI stopped: " + std::string(notice.tail));
    }
    if (notice.notice == Notice::NoMigrations) {
      add_gap(trace, GapKind::DroppedRecords,
              "CUPTI cannot report page migrations here (" + std::string(notice.tail) + ")");
    }
    if (notice.notice == Notice::UnknownPython) {
      trace.blind_spots.push_back(
          {"there are no Python lines: the recorder reads the usual builds "
           "of Python 3.8 to 3.15, and this is " +
           std::string(notice.tail)});
    }
    if (notice.notice == Notice::UnknownPyTorch) {
      trace.blind_spots.push_back(
          {"the recorder cannot follow the operators and the allocator of "
           "this version of PyTorch, so races between its kernels are missed"});
    }
  }
  if (dropped > 0) {
    add_gap(trace, GapKind::DroppedRecords,
            "CUPTI dropped " + support::count_text(dropped, "activity record"));
  }
  if (journal.lost_entries > 0) {
    add_gap(trace, GapKind::DroppedRecords,
            "the recorder lost " + support::count_text(journal.lost_entries, "record") +
                " (it keeps up to 2 GiB a process, in the temporary folder)");
  }
}

/// A range that was never closed lasts until the last thing that is known of the process.
void add_ranges(const Journal& journal, trace::Trace& trace) {
  Timestamp last = 0;
  for (const RangeEntry& mark : journal.ranges) last = std::max(last, mark.time);
  for (const CallEntry& call : journal.calls) last = std::max(last, call.end);

  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<std::size_t>> open;
  for (const auto& mark : journal.ranges) {
    std::vector<std::size_t>& stack = open[{mark.stacked ? mark.thread : 0, mark.key}];
    if (mark.opens) {
      stack.push_back(trace.ranges.size());
      trace.ranges.push_back({std::string(mark.tail),
                              {time_of(mark.time), time_of(last)},
                              trace::ThreadId{mark.thread}});
    } else if (!stack.empty()) {
      trace.ranges[stack.back()].time.end = time_of(mark.time);
      stack.pop_back();
    }
  }
}

/// Overheads of threads that made no call, such as the recorder's own, held nobody up.
void add_overheads(const Journal& journal, trace::Trace& trace) {
  constexpr std::uint32_t no_thread = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> thread_by_correlation;
  for (const OverheadEntry& overhead : journal.overheads) {
    thread_by_correlation.emplace(overhead.correlation, no_thread);
  }
  std::unordered_set<std::uint32_t> callers;
  for (const CallEntry& call : journal.calls) {
    callers.insert(call.thread);
    const auto wanted = thread_by_correlation.find(call.correlation);
    if (wanted != thread_by_correlation.end()) wanted->second = call.thread;
  }
  for (const OverheadEntry& overhead : journal.overheads) {
    const std::uint32_t thread = callers.count(overhead.thread) > 0
                                     ? overhead.thread
                                     : thread_by_correlation.at(overhead.correlation);
    if (thread == no_thread || overhead.start == 0 || overhead.end < overhead.start) continue;
    trace.overheads.push_back(
        {overhead.kind, {time_of(overhead.start), time_of(overhead.end)}, trace::ThreadId{thread}});
  }
}

/// Pages that move within this many nanoseconds of each other are one stall.
constexpr Timestamp fault_pause = 200'000;

void add_fault(const MigrationEntry& moved, trace::Trace& trace) {
  const trace::DeviceId device{moved.device};
  if (!trace.page_faults.empty()) {
    trace::PageFaults& last = trace.page_faults.back();
    if (last.device == device && last.to_device == moved.to_device &&
        time_of(moved.start) <= last.time.end + time_of(fault_pause)) {
      last.time.end = std::max(last.time.end, time_of(moved.end));
      last.bytes += moved.bytes;
      return;
    }
  }
  trace.page_faults.push_back(
      {{time_of(moved.start), time_of(moved.end)}, {}, device, moved.bytes, moved.to_device, {}});
}

/// CUPTI has no record of a prefetch, only of the pages that it moved: they belong to the latest
/// prefetch of their address in their direction.
void add_migrations(const Journal& journal, trace::Trace& trace) {
  std::vector<std::size_t> prefetches;
  for (std::size_t i = 0; i < trace.calls.size(); ++i) {
    const trace::Call& call = trace.calls[i];
    if (call.kind == trace::CallKind::Prefetch && !call.captured) prefetches.push_back(i);
  }
  std::map<std::size_t, trace::Interval> times;
  for (const MigrationEntry& moved : journal.migrations) {
    if (moved.start == 0 || moved.end < moved.start) continue;
    if (!moved.requested) {
      add_fault(moved, trace);
      continue;
    }
    const auto later =
        std::partition_point(prefetches.begin(), prefetches.end(),
                             [&](std::size_t i) { return journal.calls[i].begin <= moved.start; });
    const auto cause =
        std::find_if(std::reverse_iterator(later), prefetches.rend(), [&](std::size_t i) {
          const CallEntry& call = journal.calls[i];
          return (call.to_device >= 0) == moved.to_device &&
                 moved.address < call.object + call.bytes &&
                 call.object < moved.address + moved.bytes;
        });
    if (cause == prefetches.rend()) continue;
    trace::Interval& time =
        times.try_emplace(*cause, trace::Interval{time_of(moved.start), {}}).first->second;
    time.end = std::max(time.end, time_of(moved.end));
  }
  for (const auto& [index, time] : times) {
    trace::Operation& operation = trace.operations.emplace_back();
    operation.kind = trace::OperationKind::Prefetch;
    operation.time = time;
    operation.call = trace.calls[index].id;
  }
}

}  // namespace

trace::Trace to_trace(Journal journal) {
  std::stable_sort(journal.calls.begin(), journal.calls.end(),
                   [](const CallEntry& a, const CallEntry& b) { return a.begin < b.begin; });
  std::sort(journal.migrations.begin(), journal.migrations.end(),
            [](const MigrationEntry& a, const MigrationEntry& b) { return a.start < b.start; });
  std::stable_sort(journal.blocks.begin(), journal.blocks.end(),
                   [](const BlockEntry& a, const BlockEntry& b) { return a.time < b.time; });
  trace::Trace trace;
  add_process(journal, trace);
  add_notices(journal, trace);
  add_calls(journal, trace);
  add_python_sites(journal, trace);
  add_ranges(journal, trace);
  add_overheads(journal, trace);
  add_migrations(journal, trace);
  add_sights(journal, trace);
  trace::normalize(trace);
  return trace;
}

}  // namespace streams::record
