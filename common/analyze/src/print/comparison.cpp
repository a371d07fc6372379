/// @file
/// Two runs side by side.
#include <fmt/format.h>

#include "findings/wording.hpp"
#include "print/changes.hpp"
#include "print/origin.hpp"
#include "support/columns.hpp"

namespace streams::analyze {
namespace {

std::string table_row(std::string_view what, std::string_view before, std::string_view after,
                      std::string_view remark = {}) {
  return fmt::format("{:<20}{:>18}{:>18}{}{}\n", what, before, after, remark.empty() ? "" : "  ",
                     remark);
}

std::string speed_text(Time before, Time after) {
  if (before == Time{} || after == Time{}) return {};
  const double ratio = static_cast<double>(before.count()) / static_cast<double>(after.count());
  if (ratio > 0.995 && ratio < 1.005) return "the same";
  return fmt::format("{:.2f}x {}", std::max(ratio, 1 / ratio), ratio > 1 ? "faster" : "slower");
}

std::string cell_text(const Finding* finding) {
  if (finding == nullptr) return "-";
  return std::string(name(finding->severity)) +
         (finding->cost > Time{} ? " " + duration_text(finding->cost) : "");
}

}  // namespace

std::vector<Change> changes(const Report& before, const Report& after) {
  std::vector<Change> all;
  for (const Finding& finding : before.findings) {
    if (&finding == before.find(finding.id))
      all.push_back({finding.id, &finding, after.find(finding.id)});
  }
  for (const Finding& finding : after.findings) {
    if (&finding == after.find(finding.id) && before.find(finding.id) == nullptr) {
      all.push_back({finding.id, nullptr, &finding});
    }
  }
  return all;
}

std::string comparison_text(const Report& before, const Report& after, const TextStyle& style) {
  const Summary& a = before.summary;
  const Summary& b = after.summary;
  const auto source = [](const Report& report) {
    return origin_text(report) + (report.complete ? "" : ", incomplete");
  };
  std::string text = support::paragraph("before: ", source(before), style.width) +
                     support::paragraph("after:  ", source(after), style.width);
  if (origin_text(before) != origin_text(after)) {
    text += support::paragraph(
        "", "The two runs come from different sources, so their times may not compare.",
        style.width);
  }
  text += "\n" + table_row("", "before", "after");
  text +=
      table_row("span", duration_text(a.span), duration_text(b.span), speed_text(a.span, b.span));
  if (before.steady_state && after.steady_state) {
    const Time first = before.steady_state->period;
    const Time second = after.steady_state->period;
    text += table_row("each step", duration_text(first), duration_text(second),
                      speed_text(first, second));
  }
  text += table_row("busy", duration_text(a.busy), duration_text(b.busy));
  text += table_row("overlap", fmt::format("{:.2f}x", a.overlap()),
                    fmt::format("{:.2f}x", b.overlap()));
  text += table_row("lower bound", duration_text(a.lower_bound), duration_text(b.lower_bound));
  text += table_row("operations", std::to_string(a.operations), std::to_string(b.operations));
  text += table_row("streams", std::to_string(a.streams), std::to_string(b.streams)) + "\n";
  const std::vector<Change> all = changes(before, after);
  for (const Change& change : all) {
    std::string_view remark = change.before == nullptr ? "new" : "remains";
    if (change.after == nullptr) remark = "gone";
    text += table_row(name(change.id), cell_text(change.before), cell_text(change.after), remark);
  }
  return all.empty() ? text + "Neither run has a finding.\n" : text;
}

}  // namespace streams::analyze
