/// @file
/// Writes a timeline as the JSON that page/bars.mjs reads and describes.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "look.hpp"
#include "render/html.hpp"
#include "support/json.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::render {
namespace {

using support::Json;

std::string engine_of(const trace::Trace& trace, const trace::Operation& operation,
                      Activity activity) {
  if (activity == Activity::HostFunction) return "host functions";
  if (activity == Activity::ValueWait) return "no engine";
  std::string name = activity == Activity::Kernel ? "multiprocessors"
                                                  : std::string(look_of(activity).name) + " engine";
  if (operation.engine) name = fmt::format("copy engine {}", *operation.engine);
  if (trace.devices.size() < 2) return name;
  return fmt::format("GPU {} {}", trace::index(trace[*operation.stream].device), name);
}

std::string details_of(const trace::Trace& trace, const trace::Call& call) {
  const std::string place = trace::location(trace, call.site);
  std::string text = place.empty() ? "" : "at " + place;
  if (call.outcome == trace::Outcome::Failed) text += "\nfailed with " + call.error.str();
  return text;
}

std::string details_of(const trace::Trace& trace, const trace::Operation& operation) {
  std::vector<std::string> lines;
  if (operation.kind == trace::OperationKind::Kernel) {
    lines.push_back(support::count_text(operation.shape.grid.volume(), "block") + " of " +
                    support::count_text(operation.shape.block.volume(), "thread"));
  } else if (occupies_device(operation.kind)) {
    lines.push_back(support::bytes_text(operation.transfer.bytes) +
                    (trace::is_pageable(operation.transfer) ? ", pageable" : ""));
  }
  if (operation.channel) lines.push_back(fmt::format("hardware queue {}", *operation.channel));
  if (operation.call) {
    const trace::Call& call = trace[*operation.call];
    lines.push_back(fmt::format("issued by {} {}", call.name.view(), details_of(trace, call)));
  }
  return support::join(lines, "\n");
}

using RangeRow = std::vector<const trace::Range*>;

/// Each thread's NVTX ranges within the timeline, in a row for each depth.
std::map<trace::ThreadId, std::vector<RangeRow>> ranges_of(const trace::Trace& trace,
                                                           const Timeline& timeline) {
  constexpr std::size_t most_depths = 32;
  std::map<trace::ThreadId, std::vector<RangeRow>> threads;
  for (const trace::Range& range : trace.ranges) {
    if (range.time.end <= timeline.start || range.time.start >= timeline.start + timeline.span ||
        (timeline.process && trace[range.thread].process != timeline.process)) {
      continue;
    }
    std::vector<RangeRow>& rows = threads[range.thread];
    std::size_t depth = 0;
    while (depth < std::min(rows.size(), most_depths - 1) &&
           rows[depth].back()->time.end > range.time.start) {
      ++depth;
    }
    if (depth == rows.size()) rows.emplace_back();
    rows[depth].push_back(&range);
  }
  return threads;
}

/// Gives each different value a number, so that it is written once.
template <typename Value>
class Numbering {
 public:
  std::size_t operator()(Value value) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(value), values_.size());
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }

  template <typename ToJson>
  [[nodiscard]] Json json(ToJson to_json) const {
    return Json::array(values_, [&](const Value* value) { return to_json(*value); });
  }

 private:
  std::map<Value, std::size_t> numbers_;
  std::vector<const Value*> values_;
};

/// Bars are numbered in the order of the rows, and written a column at a time.
class PageData {
 public:
  PageData(const trace::Trace& trace, const Timeline& timeline, const Overlay& overlay)
      : trace_(trace),
        timeline_(timeline),
        overlay_(overlay),
        operation_bars_(trace.operations.size(), absent),
        call_bars_(trace.calls.size(), absent) {
    add_ranges();
    for (const Row& row : timeline.rows) {
      if (row.kind == RowKind::Thread) add_row(row, "thread");
    }
    add_host_accesses();
    for (const Row& row : timeline.rows) {
      if (row.kind != RowKind::Thread) add_row(row, "device");
    }
  }

  [[nodiscard]] Json json() const {
    Numbering<std::string_view> reasons;
    std::vector<std::int64_t> arrows;
    for (const Arrow& arrow : overlay_.arrows) {
      arrows.insert(arrows.end(), {bar_of(arrow.from), bar_of(arrow.to),
                                   static_cast<std::int64_t>(reasons(arrow.reason))});
    }
    const auto kind_json = [](const Kind& kind) {
      const auto& [look, name, details, engine] = kind;
      return Json::object(
          {{"look", look}, {"name", name}, {"details", details}, {"engine", engine}});
    };
    return Json::object(
        {{"title", timeline_.title},
         {"source", timeline_.source},
         {"complete", timeline_.complete && overlay_.gaps.empty()},
         {"span", timeline_.span.count()},
         {"summary", overlay_.summary},
         {"gaps", Json::array(overlay_.gaps)},
         {"unchecked", Json::array(overlay_.unchecked)},
         {"looks", looks_json()},
         {"kinds", kind_numbers_.json(kind_json)},
         {"rows", Json::array(rows_)},
         {"steps", Json::array(steps_)},
         {"lengths", Json::array(lengths_)},
         {"barKinds", Json::array(kinds_)},
         {"arrows", Json::array(arrows)},
         {"reasons", reasons.json([](std::string_view reason) { return reason; })},
         {"criticalPath",
          Json::array(overlay_.critical_path, [this](const Item& item) { return bar_of(item); })},
         {"findings", Json::array(overlay_.findings,
                                  [this](const Annotation& each) { return finding_json(each); })}});
  }

 private:
  /// What many bars have in common: the look, the name, the details and the engine.
  using Kind = std::tuple<std::size_t, std::string, std::string, std::string>;

  static constexpr std::int64_t absent = -1;
  static constexpr std::size_t range_look = looks.size();

  static Json looks_json() {
    std::vector<Json> all;
    all.reserve(looks.size() + 1);
    for (const Look& look : looks) {
      all.push_back(Json::object({{"name", look.name},
                                  {"colour", look.colour},
                                  {"waits", look.activity == Activity::HostWait}}));
    }
    all.push_back(
        Json::object({{"name", "NVTX range"}, {"colour", "#8a7cf566"}, {"isRange", true}}));
    return Json::array(all);
  }

  /// `time` is on the trace's clock. Returns the bar's number.
  std::int64_t add_bar(trace::Interval time, Kind kind) {
    const trace::Time start = time.start - timeline_.start;
    steps_.push_back((start - std::exchange(last_start_, start)).count());
    lengths_.push_back(time.duration().count());
    kinds_.push_back(kind_numbers_(std::move(kind)));
    return static_cast<std::int64_t>(kinds_.size() - 1);
  }

  void end_row(const std::string& label, std::string_view role, std::size_t depth = 0) {
    rows_.push_back(Json::object({{"label", label},
                                  {"role", role},
                                  {"depth", depth},
                                  {"first", std::exchange(row_start_, kinds_.size())},
                                  {"end", kinds_.size()}}));
  }

  void add_row(const Row& row, std::string_view role) {
    for (const Bar& bar : row.bars) {
      const std::size_t look = trace::index(bar.activity);
      if (const auto* index = std::get_if<OperationIndex>(&bar.item)) {
        const trace::Operation& operation = trace_.operations.at(trace::index(*index));
        operation_bars_[trace::index(*index)] =
            add_bar(operation.time, {look, bar.name.str(), details_of(trace_, operation),
                                     engine_of(trace_, operation, bar.activity)});
      } else if (const auto* id = std::get_if<trace::CallId>(&bar.item)) {
        const trace::Call& call = trace_.calls.at(trace::index(*id));
        call_bars_[trace::index(*id)] =
            add_bar(call.time, {look, bar.name.str(), details_of(trace_, call), ""});
      } else {
        add_bar({timeline_.start + bar.time.start, timeline_.start + bar.time.end},
                {look, bar.name.str(), "", ""});
      }
    }
    end_row(row.label, role);
  }

  void add_ranges() {
    const auto threads = ranges_of(trace_, timeline_);
    for (const auto& [thread, rows] : threads) {
      const std::string label =
          threads.size() == 1 ? "ranges" : trace::label(trace_[thread]) + " ranges";
      for (std::size_t depth = 0; depth < rows.size(); ++depth) {
        for (const trace::Range* range : rows[depth])
          add_bar(range->time, {range_look, range->name, "", ""});
        end_row(label, "ranges", depth);
      }
    }
  }

  /// Of the host's many reads and writes, those that a finding is about.
  void add_host_accesses() {
    std::set<std::pair<trace::Time, HostActionIndex>> accesses;
    for (const Annotation& finding : overlay_.findings) {
      for (const Case& each : finding.cases) {
        for (const Item* item : {&each.first, &each.second}) {
          if (const auto* index = std::get_if<HostActionIndex>(item))
            accesses.emplace(trace_.host_actions.at(trace::index(*index)).time, *index);
        }
      }
    }
    for (const auto& [time, index] : accesses) {
      if (time < timeline_.start || time > timeline_.start + timeline_.span) continue;
      const trace::HostAction& action = trace_.host_actions[trace::index(index)];
      const std::string place = trace::location(trace_, action.site);
      access_bars_[index] = add_bar(
          {time, time},
          {trace::index(Activity::Race), "racing access",
           trace::label(trace_[action.thread]) + (place.empty() ? "" : " at " + place), ""});
    }
    if (!access_bars_.empty()) end_row("host memory", "accesses");
  }

  [[nodiscard]] std::int64_t bar_of(const Item& item) const {
    const auto find = [](const std::vector<std::int64_t>& bars, auto id) {
      return trace::index(id) < bars.size() ? bars[trace::index(id)] : absent;
    };
    if (const auto* index = std::get_if<OperationIndex>(&item))
      return find(operation_bars_, *index);
    if (const auto* call = std::get_if<trace::CallId>(&item)) return find(call_bars_, *call);
    const auto* index = std::get_if<HostActionIndex>(&item);
    return index != nullptr && access_bars_.count(*index) > 0 ? access_bars_.at(*index) : absent;
  }

  [[nodiscard]] Json finding_json(const Annotation& finding) const {
    std::vector<std::int64_t> cases;
    for (const Case& each : finding.cases) {
      cases.insert(cases.end(), {bar_of(each.first), bar_of(each.second), bar_of(each.other)});
    }
    return Json::object({{"id", finding.id},
                         {"severity", finding.severity},
                         {"message", finding.message},
                         {"fix", finding.fix},
                         {"lesson", finding.lesson},
                         {"cost", finding.cost},
                         {"count", finding.count},
                         {"cases", Json::array(cases)}});
  }

  const trace::Trace& trace_;
  const Timeline& timeline_;
  const Overlay& overlay_;
  std::vector<std::int64_t> operation_bars_;
  std::vector<std::int64_t> call_bars_;
  std::map<HostActionIndex, std::int64_t> access_bars_;
  Numbering<Kind> kind_numbers_;
  std::vector<Json> rows_;
  std::vector<trace::Time::rep> steps_;
  std::vector<trace::Time::rep> lengths_;
  std::vector<std::size_t> kinds_;
  trace::Time last_start_{};
  std::size_t row_start_ = 0;
};

}  // namespace

std::string to_page_data(const trace::Trace& trace, const Timeline& timeline,
                         const Overlay& overlay) {
  return PageData(trace, timeline, overlay).json().text();
}

}  // namespace streams::render
