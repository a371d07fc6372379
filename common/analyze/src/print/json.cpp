/// @file
/// Reports and comparisons as JSON.
#include <algorithm>

#include "analyze/print.hpp"
#include "print/changes.hpp"
#include "support/json.hpp"

namespace streams::analyze {
namespace {

using support::Json;

constexpr int report_version = 1;

Json milliseconds(trace::Time time) {
  return Json::fixed(static_cast<double>(time.count()) / 1e6, 6);
}

Json steady_state_json(const std::optional<SteadyState>& steady) {
  if (!steady) return {};
  return Json::object({{"steps", steady->steps},
                       {"operations", steady->operations},
                       {"step_ms", milliseconds(steady->period)},
                       {"busy_ms", milliseconds(steady->busy)}});
}

Json::Members summary_members(const Report& report) {
  const Summary& summary = report.summary;
  return {{"simulated", report.simulated},
          {"profile", report.simulated ? Json(report.profile) : Json()},
          {"complete", report.complete},
          {"span_ms", milliseconds(summary.span)},
          {"busy_ms", milliseconds(summary.busy)},
          {"overlap", Json::fixed(summary.overlap(), 3)},
          {"lower_bound_ms", milliseconds(summary.lower_bound)},
          {"operations", summary.operations},
          {"streams", summary.streams},
          {"imported_from", report.imported_from.empty() ? Json() : Json(report.imported_from)},
          {"races_checked", report.races_checked()},
          {"steady_state", steady_state_json(report.steady_state)}};
}

Json locations_json(const trace::Trace& trace, const Finding& finding) {
  std::vector<std::string> places;
  for (const trace::SiteId site : sites_of(trace, finding)) {
    for (std::string& place : locations(trace, site)) {
      if (std::find(places.begin(), places.end(), place) == places.end()) {
        places.push_back(std::move(place));
      }
    }
  }
  return Json::array(places);
}

Json finding_json(const trace::Trace& trace, const Finding& finding) {
  return Json::object(
      {{"id", name(finding.id)},
       {"severity", name(finding.severity)},
       {"cost_ms", milliseconds(finding.cost)},
       {"count", finding.count},
       {"verified", finding.verified},
       {"costed_with", Json::array(finding.costed_with, [](FindingId id) { return name(id); })},
       {"message", finding.message},
       {"fix", finding.fix},
       {"lesson", finding.lesson},
       {"locations", locations_json(trace, finding)},
       {"cost_per_step_ms",
        finding.cost_per_step > trace::Time{} ? milliseconds(finding.cost_per_step) : Json()}});
}

Json change_json(const Change& change) {
  const auto side = [](const Finding* finding) {
    if (finding == nullptr) return Json();
    return Json::object(
        {{"severity", name(finding->severity)}, {"cost_ms", milliseconds(finding->cost)}});
  };
  return Json::object(
      {{"id", name(change.id)}, {"before", side(change.before)}, {"after", side(change.after)}});
}

}  // namespace

std::string to_json(const trace::Trace& trace, const Report& report) {
  Json::Members members = summary_members(report);
  members.emplace(members.begin(), "version", report_version);
  members.emplace_back("gaps", Json::array(report.gaps));
  members.emplace_back("unchecked", Json::array(report.unchecked));
  members.emplace_back("findings", Json::array(report.findings, [&](const Finding& finding) {
                         return finding_json(trace, finding).on_a_new_line();
                       }));
  return Json::object(members).text() + '\n';
}

std::string comparison_json(const Report& before, const Report& after) {
  const Json json = Json::object({{"version", report_version},
                                  {"before", Json::object(summary_members(before))},
                                  {"after", Json::object(summary_members(after))},
                                  {"findings", Json::array(changes(before, after), change_json)}});
  return json.text() + '\n';
}

}  // namespace streams::analyze
