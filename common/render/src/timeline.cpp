/// @file
/// Sorts a trace's calls and operations into the rows of a Timeline.
#include "render/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "support/columns.hpp"
#include "support/error.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::render {
namespace {

using trace::Interval;
using trace::Trace;
using trace::Window;

Activity activity_of(const trace::Operation& operation) {
  switch (operation.kind) {
    case trace::OperationKind::Kernel:
      return Activity::Kernel;
    case trace::OperationKind::Memset:
      return Activity::Memset;
    case trace::OperationKind::HostFunction:
      return Activity::HostFunction;
    case trace::OperationKind::ValueWait:
      return Activity::ValueWait;
    case trace::OperationKind::Copy:
    case trace::OperationKind::Prefetch:
      break;
  }
  const trace::Direction direction = trace::direction(operation.transfer);
  if (direction == trace::Direction::Upload) return Activity::Upload;
  return direction == trace::Direction::Download ? Activity::Download : Activity::LocalCopy;
}

Activity activity_of(const trace::Call& call) {
  using Kind = trace::CallKind;
  const bool synchronizes = call.kind == Kind::StreamSync || call.kind == Kind::EventSync ||
                            call.kind == Kind::DeviceSync;
  const bool copies_in_place =
      call.kind == Kind::Copy && (call.synchronous || trace::is_pageable(call.transfer));
  const bool drains_device = call.kind == Kind::Free || call.loads_module;
  return synchronizes || copies_in_place || drains_device ? Activity::HostWait : Activity::HostCall;
}

bool starts_sooner(const Bar& a, const Bar& b) { return a.time.start < b.time.start; }

std::string source_of(const Trace& trace) {
  if (trace.origin.simulated) return "simulated, profile " + trace.origin.profile;
  if (trace.origin.host_accesses) return "watched on a GPU: work is drawn at its call";
  const bool named = !trace.devices.empty() && !trace.devices.front().name.empty();
  return "recorded on " + (named ? trace.devices.front().name : "a GPU");
}

/// Collects the rows of one window, or of the whole run.
class RowBuilder {
 public:
  RowBuilder(const Trace& trace, const std::optional<Window>& window)
      : trace_(trace), window_(window), extent_(find_extent()) {}

  [[nodiscard]] Interval extent() const { return extent_; }

  [[nodiscard]] std::vector<Row> rows() const {
    std::vector<Row> rows;
    add_threads(rows);
    add_streams(rows);
    add_page_faults(rows);
    return rows;
  }

 private:
  template <typename Record>
  [[nodiscard]] bool selected(const Record& record) const {
    return !window_ || trace::contains(trace_, *window_, record);
  }

  [[nodiscard]] Interval find_extent() const {
    std::optional<Interval> extent;
    const auto cover = [&extent](Interval time) {
      extent = extent
                   ? Interval{std::min(extent->start, time.start), std::max(extent->end, time.end)}
                   : time;
    };
    if (window_) cover(window_->time);
    for (const trace::Operation& operation : trace_.operations) {
      if (!selected(operation)) continue;
      cover(operation.time);
      if (operation.call) cover(trace_[*operation.call].time);
    }
    if (extent) return *extent;
    for (const trace::Call& call : trace_.calls) cover(call.time);
    return extent.value_or(Interval{});
  }

  [[nodiscard]] bool in_view(Interval time) const {
    return time.end >= extent_.start && time.start <= extent_.end;
  }

  [[nodiscard]] Interval placed(Interval time) const {
    return {std::clamp(time.start, extent_.start, extent_.end) - extent_.start,
            std::clamp(time.end, extent_.start, extent_.end) - extent_.start};
  }

  [[nodiscard]] std::string in_process(trace::ProcessId process, const std::string& label) const {
    if (window_ || trace_.processes.size() < 2) return label;
    return fmt::format("pid {} {}", trace_[process].pid, label);
  }

  void add_threads(std::vector<Row>& rows) const {
    std::map<trace::ThreadId, std::vector<Bar>> threads;
    for (const trace::Call& call : trace_.calls) {
      if (!selected(call) || !in_view(call.time)) continue;
      threads[call.thread].push_back({activity_of(call), placed(call.time), call.name, call.id});
    }
    add_host_work(threads);
    for (auto& [id, bars] : threads) {
      const std::string label = threads.size() == 1 ? "host" : trace::label(trace_[id]);
      rows.push_back({RowKind::Thread, in_process(trace_[id].process, label), std::move(bars)});
    }
  }

  void add_host_work(std::map<trace::ThreadId, std::vector<Bar>>& threads) const {
    std::map<trace::ThreadId, std::vector<Bar>> ranges;
    for (const trace::Range& range : trace_.ranges) {
      const bool is_inside = range.time.start >= extent_.start && range.time.end <= extent_.end;
      if (!is_inside || range.time.duration() == extent_.duration()) continue;
      if (window_ && trace_[range.thread].process != window_->process) continue;
      const Bar bar{Activity::HostBusy, placed(range.time), range.name, {}};
      static const std::vector<Bar> none;
      const auto own = threads.find(range.thread);
      const std::vector<Bar>& calls = own != threads.end() ? own->second : none;
      const auto next = std::lower_bound(calls.begin(), calls.end(), bar, starts_sooner);
      if (next == calls.end() || next->time.start >= bar.time.end)
        ranges[range.thread].push_back(bar);
    }
    for (const auto& [id, bars] : ranges) {
      std::vector<Bar>& all = threads[id];
      all.insert(all.end(), bars.begin(), bars.end());
      std::stable_sort(all.begin(), all.end(), starts_sooner);
    }
  }

  /// The branches of a graph, and programmatic launches, run side by side in one stream, so each
  /// gets a lane of its own.
  [[nodiscard]] std::size_t lane_for(const std::vector<std::vector<Bar>>& lanes,
                                     const trace::Operation& operation) const {
    constexpr std::size_t most_lanes = 16;
    if (!operation.call) return 0;
    const trace::Call& call = trace_[*operation.call];
    if (call.kind != trace::CallKind::GraphLaunch && !call.programmatic) return 0;
    const trace::Time start = placed(operation.time).start;
    std::size_t lane = 0;
    while (lane < lanes.size() && lanes[lane].back().time.end > start) ++lane;
    return std::min(lane, most_lanes - 1);
  }

  void add_streams(std::vector<Row>& rows) const {
    std::map<trace::StreamId, std::vector<std::vector<Bar>>> streams;
    for (std::size_t i = 0; i < trace_.operations.size(); ++i) {
      const trace::Operation& operation = trace_.operations[i];
      if (!selected(operation)) continue;
      auto& lanes = streams[*operation.stream];
      const std::size_t lane = lane_for(lanes, operation);
      if (lane == lanes.size()) lanes.emplace_back();
      lanes[lane].push_back({activity_of(operation), placed(operation.time),
                             trace::label(operation), OperationIndex{i}});
    }
    for (const RowKind kind : {RowKind::DefaultStream, RowKind::Stream}) {
      for (auto& [id, lanes] : streams) {
        const trace::Stream& stream = trace_[id];
        if ((stream.kind == trace::StreamKind::Legacy) != (kind == RowKind::DefaultStream))
          continue;
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
          std::string label = in_process(stream.process, trace::label(stream));
          if (stream.partition.number != 0)
            label += fmt::format(", {} SMs", stream.partition.multiprocessors);
          if (lane > 0) label += fmt::format(" ({})", lane + 1);
          rows.push_back({kind, std::move(label), std::move(lanes[lane])});
        }
      }
    }
  }

  void add_page_faults(std::vector<Row>& rows) const {
    Row row{RowKind::Memory, "page faults", {}};
    for (const trace::PageFaults& faults : trace_.page_faults) {
      if (!in_view(faults.time) || (window_ && faults.process != window_->process)) continue;
      const std::string name = support::bytes_text(faults.bytes) +
                               (faults.to_device ? " to the device" : " to the host");
      row.bars.push_back({Activity::PageFaults, placed(faults.time), name, {}});
    }
    std::sort(row.bars.begin(), row.bars.end(), starts_sooner);
    if (!row.bars.empty()) rows.push_back(std::move(row));
  }

  const Trace& trace_;
  std::optional<Window> window_;
  Interval extent_;
};

}  // namespace

Timeline make_timeline(const Trace& trace, std::string title, const std::optional<Window>& window) {
  const RowBuilder builder(trace, window);
  const Interval extent = builder.extent();
  Timeline timeline{std::move(title), "", source_of(trace), trace.complete(), extent.duration(),
                    builder.rows()};
  timeline.start = extent.start;
  if (window) timeline.process = window->process;
  return timeline;
}

Timeline make_range_timeline(const Trace& trace, std::string_view name) {
  return make_timeline(trace, std::string(name), require_window(trace, name));
}

void group_by_engine(Timeline& timeline) {
  std::array<Row, 5> engines{{{RowKind::Engine, "upload", {}},
                              {RowKind::Engine, "kernels", {}},
                              {RowKind::Engine, "download", {}},
                              {RowKind::Engine, "on the device", {}},
                              {RowKind::Engine, "host functions", {}}}};
  const auto engine_of = [&](Activity activity) -> Row& {
    if (activity <= Activity::Download) return engines.at(trace::index(activity));
    return engines.at(activity == Activity::HostFunction ? 4 : 3);
  };
  std::vector<Row> rows;
  for (Row& row : timeline.rows) {
    if (row.kind == RowKind::Thread || row.kind == RowKind::Memory) {
      rows.push_back(std::move(row));
      continue;
    }
    for (Bar& bar : row.bars) {
      if (bar.activity == Activity::ValueWait) continue;  // It uses no engine.
      engine_of(bar.activity).bars.push_back(std::move(bar));
    }
  }
  for (std::size_t i = 0; i < engines.size() && !timeline.rows.empty(); ++i) {
    std::vector<Bar>& bars = engines[i].bars;
    std::stable_sort(bars.begin(), bars.end(), starts_sooner);
    if (i < 3 || !bars.empty()) rows.push_back(std::move(engines[i]));
  }
  timeline.rows = std::move(rows);
}

void mark_race(Timeline& timeline, const std::vector<OperationIndex>& operations,
               const std::vector<trace::Time>& host_times) {
  for (Row& row : timeline.rows) {
    std::vector<trace::Time> times;
    if (&row == &timeline.rows.front() && row.kind == RowKind::Thread) times = host_times;
    for (const Bar& bar : row.bars) {
      const auto* const operation = std::get_if<OperationIndex>(&bar.item);
      if (operation != nullptr &&
          std::count(operations.begin(), operations.end(), *operation) > 0) {
        times.push_back(bar.time.end);
      }
    }
    for (const trace::Time time : times) row.bars.push_back({Activity::Race, {time, time}, {}, {}});
    std::stable_sort(row.bars.begin(), row.bars.end(), starts_sooner);
  }
}

Window require_window(const Trace& trace, std::string_view name) {
  if (const std::optional<Window> window = trace::find_window(trace, name)) return *window;
  constexpr std::size_t most_listed = 12;
  std::set<std::string_view> seen;
  std::vector<std::string> listed;
  for (const trace::Range& range : trace.ranges) {
    if (seen.insert(range.name).second && listed.size() < most_listed) {
      listed.push_back("'" + support::clip(range.name, 60) + "'");
    }
  }
  if (seen.size() > listed.size()) {
    listed.push_back(fmt::format("and {} more", seen.size() - listed.size()));
  }
  throw support::UsageError(fmt::format("no NVTX range is called '{}'; the trace has {}",
                                        support::clip(name, 60),
                                        listed.empty() ? "none" : support::join(listed, ", ")));
}

}  // namespace streams::render
