/// @file
/// Writes a timeline as the JSON that page/model.js reads, and puts it into the page.
#include "render/html.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "look.hpp"
#include "page_text.hpp"
#include "render/format.hpp"
#include "support/text.hpp"

namespace streams::render {
namespace {

using support::quote_json;

/// A JSON array of `to_json` of each element.
template <typename Range, typename ToJson>
std::string json_array(const Range& elements, ToJson to_json) {
  std::string text = "[";
  for (const auto& element : elements) {
    if (text.size() > 1) text += ',';
    text += to_json(element);
  }
  return text + ']';
}

std::string engine_of(const trace::Trace& trace, const trace::Operation& operation,
                      Activity activity) {
  if (activity == Activity::HostFunction) return "host functions";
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
    lines.push_back(fmt::format("{} blocks of {} threads", operation.shape.grid.volume(),
                                operation.shape.block.volume()));
  } else if (operation.kind != trace::OperationKind::HostFunction) {
    lines.push_back(format_bytes(operation.transfer.bytes) +
                    (trace::is_pageable(operation.transfer) ? ", pageable" : ""));
  }
  if (operation.channel) lines.push_back(fmt::format("hardware queue {}", *operation.channel));
  if (operation.call) {
    const trace::Call& call = trace[*operation.call];
    lines.push_back(fmt::format("issued by {} {}", call.name.view(), details_of(trace, call)));
  }
  return support::join(lines, "\n");
}

/// Bars are numbered in the order of the rows, and texts are stored once and named by number.
class PageData {
 public:
  PageData(const trace::Trace& trace, const Timeline& timeline)
      : trace_(trace),
        timeline_(timeline),
        operation_bars_(trace.operations.size(), absent),
        call_bars_(trace.calls.size(), absent) {
    text_number("");
    rows_ = json_array(timeline.rows, [this](const Row& row) { return add_row(row); });
  }

  [[nodiscard]] std::string json(const Overlay& overlay) const {
    const auto look_json = [](const Look& look) {
      return fmt::format(R"({{"name":"{}","colour":"{}","faint":{}}})", look.name, look.colour,
                         look.activity == Activity::HostWait);
    };
    const auto arrow_json = [this](const Arrow& arrow) {
      return fmt::format("[{},{},{}]", bar_of(arrow.from), bar_of(arrow.to),
                         quote_json(arrow.reason));
    };
    const auto finding_json = [this](const Annotation& finding) {
      return fmt::format(
          R"({{"id":{},"severity":{},"message":{},"fix":{},"lesson":{},"cost":{},"bars":{}}})",
          quote_json(finding.id), quote_json(finding.severity), quote_json(finding.message),
          quote_json(finding.fix), quote_json(finding.lesson), finding.cost.count(),
          bars_of(finding.items));
    };
    return fmt::format(
        R"({{"title":{},"source":{},"complete":{},"span":{},"summary":{},"looks":{},"texts":{},)"
        R"("rows":{},"arrows":{},"criticalPath":{},"findings":{}}})",
        quote_json(timeline_.title), quote_json(timeline_.source), timeline_.complete,
        timeline_.span.count(), quote_json(overlay.summary), json_array(looks, look_json),
        json_array(texts_, [](const std::string* text) { return quote_json(*text); }), rows_,
        json_array(overlay.arrows, arrow_json), bars_of(overlay.critical_path),
        json_array(overlay.findings, finding_json));
  }

 private:
  static constexpr std::int64_t absent = -1;

  std::size_t text_number(std::string text) {
    const auto [entry, is_new] = text_numbers_.try_emplace(std::move(text), texts_.size());
    if (is_new) texts_.push_back(&entry->first);
    return entry->second;
  }

  std::string add_row(const Row& row) {
    return fmt::format(R"({{"label":{},"bars":{}}})", quote_json(row.label),
                       json_array(row.bars, [this](const Bar& bar) { return add_bar(bar); }));
  }

  std::string add_bar(const Bar& bar) {
    std::string details;
    std::string engine;
    if (const auto* index = std::get_if<OperationIndex>(&bar.item)) {
      const trace::Operation& operation = trace_.operations.at(trace::index(*index));
      details = details_of(trace_, operation);
      engine = engine_of(trace_, operation, bar.activity);
      operation_bars_[trace::index(*index)] = bar_count_;
    } else if (const auto* call = std::get_if<trace::CallId>(&bar.item)) {
      details = details_of(trace_, trace_.calls.at(trace::index(*call)));
      call_bars_[trace::index(*call)] = bar_count_;
    }
    ++bar_count_;
    const std::size_t name_text = text_number(bar.name.str());
    const std::size_t details_text = text_number(std::move(details));
    const std::size_t engine_text = text_number(std::move(engine));
    return fmt::format("[{},{},{},{},{},{}]", bar.time.start.count(), bar.time.duration().count(),
                       trace::index(bar.activity), name_text, details_text, engine_text);
  }

  [[nodiscard]] std::int64_t bar_of(const Item& item) const {
    const auto find = [](const std::vector<std::int64_t>& bars, auto id) {
      return trace::index(id) < bars.size() ? bars[trace::index(id)] : absent;
    };
    if (const auto* index = std::get_if<OperationIndex>(&item))
      return find(operation_bars_, *index);
    if (const auto* call = std::get_if<trace::CallId>(&item)) return find(call_bars_, *call);
    return absent;
  }

  [[nodiscard]] std::string bars_of(const std::vector<Item>& items) const {
    return json_array(items, [this](const Item& item) { return std::to_string(bar_of(item)); });
  }

  const trace::Trace& trace_;
  const Timeline& timeline_;
  std::vector<std::int64_t> operation_bars_;
  std::vector<std::int64_t> call_bars_;
  std::int64_t bar_count_ = 0;
  std::unordered_map<std::string, std::size_t> text_numbers_;
  std::vector<const std::string*> texts_;
  std::string rows_;
};

}  // namespace

std::string to_html(const trace::Trace& trace, const Timeline& timeline, const Overlay& overlay) {
  return support::replace_all(page_text, "{{data}}", PageData(trace, timeline).json(overlay));
}

}  // namespace streams::render
