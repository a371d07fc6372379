/// @file
/// The findings' public names.
#include "analyze/finding.hpp"

#include <algorithm>
#include <array>

#include "support/quantities.hpp"

namespace streams::analyze {
namespace {

constexpr std::array<std::string_view, 27> finding_names{
    "race",           "host-race",      "wait-before-record", "call-in-callback", "api-error",
    "unwritten-read", "stale-pointer",  "capture-escape",     "deadlock",         "bad-timing",
    "pageable-copy",  "default-stream", "host-sync",          "implicit-sync",    "same-stream",
    "event-wait",     "shared-queue",   "lazy-load",          "host-function",    "launch-bound",
    "page-faults",    "small-copies",   "graph-rebuilt",      "pool-trim",        "peer-staged",
    "device-full",    "link-bound"};

constexpr std::array<std::string_view, 3> severity_names{"note", "warning", "error"};

}  // namespace

std::string_view name(FindingId id) { return finding_names.at(trace::index(id)); }

std::string_view name(Severity severity) { return severity_names.at(trace::index(severity)); }

std::string cost_text(const Finding& finding) {
  if (finding.cost <= trace::Time{}) return {};
  const bool saturated = finding.id == FindingId::DeviceFull || finding.id == FindingId::LinkBound;
  const bool repeats =
      finding.cost_per_step > trace::Time{} && finding.cost_per_step < finding.cost;
  return (saturated ? "work waited " : "costs ") + support::duration_text(finding.cost) +
         (repeats ? ", " + support::duration_text(finding.cost_per_step) + " in each step" : "");
}

std::vector<trace::SiteId> sites_of(const trace::Trace& trace, const Finding& finding) {
  std::vector<trace::SiteId> sites = finding.sites;
  for (const trace::CallId call : finding.calls) {
    if (trace[call].site) sites.push_back(*trace[call].site);
  }
  return sites;
}

std::optional<FindingId> parse_finding_id(std::string_view text) {
  for (std::size_t i = 0; i < finding_names.size(); ++i) {
    if (finding_names.at(i) == text) return static_cast<FindingId>(i);
  }
  return std::nullopt;
}

}  // namespace streams::analyze
