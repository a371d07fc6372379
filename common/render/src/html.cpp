/// @file
/// Writes a timeline as the JSON that page/model.js reads, and puts it into the page.
#include "render/html.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "look.hpp"
#include "page_text.hpp"
#include "support/json.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::render {
namespace {

using support::Json;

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
    lines.push_back(support::count_text(operation.shape.grid.volume(), "block") + " of " +
                    support::count_text(operation.shape.block.volume(), "thread"));
  } else if (operation.kind != trace::OperationKind::HostFunction) {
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

/// Bars are numbered in the order of the rows, and texts are stored once and named by number.
class PageData {
 public:
  PageData(const trace::Trace& trace, const Timeline& timeline)
      : trace_(trace),
        timeline_(timeline),
        operation_bars_(trace.operations.size(), absent),
        call_bars_(trace.calls.size(), absent) {
    text_number("");
    rows_ = Json::array(timeline.rows, [this](const Row& row) { return add_row(row); });
  }

  [[nodiscard]] Json json(const Overlay& overlay) const {
    const auto look_json = [](const Look& look) {
      return Json::object({{"name", look.name},
                           {"colour", look.colour},
                           {"faint", look.activity == Activity::HostWait}});
    };
    const auto arrow_json = [this](const Arrow& arrow) {
      return Json::array({bar_of(arrow.from), bar_of(arrow.to), arrow.reason});
    };
    const auto finding_json = [this](const Annotation& finding) {
      return Json::object({{"id", finding.id},
                           {"severity", finding.severity},
                           {"message", finding.message},
                           {"fix", finding.fix},
                           {"lesson", finding.lesson},
                           {"cost", finding.cost.count()},
                           {"bars", bars_of(finding.items)}});
    };
    return Json::object(
        {{"title", timeline_.title},
         {"source", timeline_.source},
         {"complete", timeline_.complete},
         {"span", timeline_.span.count()},
         {"summary", overlay.summary},
         {"looks", Json::array(looks, look_json)},
         {"texts", Json::array(texts_, [](const std::string* text) { return Json(*text); })},
         {"rows", rows_},
         {"arrows", Json::array(overlay.arrows, arrow_json)},
         {"criticalPath", bars_of(overlay.critical_path)},
         {"findings", Json::array(overlay.findings, finding_json)}});
  }

 private:
  static constexpr std::int64_t absent = -1;

  std::size_t text_number(std::string text) {
    const auto [entry, is_new] = text_numbers_.try_emplace(std::move(text), texts_.size());
    if (is_new) texts_.push_back(&entry->first);
    return entry->second;
  }

  Json add_row(const Row& row) {
    return Json::object(
        {{"label", row.label},
         {"bars", Json::array(row.bars, [this](const Bar& bar) { return add_bar(bar); })}});
  }

  Json add_bar(const Bar& bar) {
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
    return Json::array({bar.time.start.count(), bar.time.duration().count(),
                        trace::index(bar.activity), name_text, details_text, engine_text});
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

  [[nodiscard]] Json bars_of(const std::vector<Item>& items) const {
    return Json::array(items, [this](const Item& item) { return bar_of(item); });
  }

  const trace::Trace& trace_;
  const Timeline& timeline_;
  std::vector<std::int64_t> operation_bars_;
  std::vector<std::int64_t> call_bars_;
  std::int64_t bar_count_ = 0;
  std::unordered_map<std::string, std::size_t> text_numbers_;
  std::vector<const std::string*> texts_;
  Json rows_;
};

}  // namespace

std::string to_html(const trace::Trace& trace, const Timeline& timeline, const Overlay& overlay) {
  return support::replace_all(page_text, "{{data}}",
                              PageData(trace, timeline).json(overlay).text());
}

}  // namespace streams::render
