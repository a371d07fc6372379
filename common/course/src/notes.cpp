/// @file
/// Words and marks top findings.
#include "notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/quantities.hpp"

namespace streams::course {
namespace {

using analyze::FindingId;
using analyze::Severity;

std::string heading_of(const analyze::Finding& finding) {
  const bool costly = finding.severity == Severity::Warning && finding.cost.count() > 0;
  return fmt::format("{} {}{}", name(finding.severity), name(finding.id),
                     costly ? ", costs " + support::duration_text(finding.cost) : "");
}

std::string error_text(const analyze::Finding& finding) {
  return fmt::format("{}: {} Fix: {}", heading_of(finding), finding.message, finding.fix);
}

bool is_race(const analyze::Finding& finding) {
  const bool is_real = finding.severity == Severity::Error || !finding.verified;
  return is_real && (finding.id == FindingId::Race || finding.id == FindingId::HostRace ||
                     finding.id == FindingId::WaitBeforeRecord);
}

void mark(render::Timeline& timeline, const trace::Trace& trace, const trace::Window& window,
          const analyze::Finding& race) {
  std::vector<render::OperationIndex> operations;
  operations.reserve(race.operations.size());
  for (const std::size_t each : race.operations) operations.push_back(render::OperationIndex{each});
  std::vector<trace::Time> host_times;
  for (const trace::HostAction& action : trace.host_actions) {
    if (action.time >= window.time.start && action.time <= window.time.end &&
        std::count(race.sites.begin(), race.sites.end(), action.site) > 0) {
      host_times.push_back(action.time - window.time.start);
    }
  }
  render::mark_race(timeline, operations, host_times);
}

}  // namespace

void Notes::annotate(render::Timeline& timeline, const trace::Trace& trace,
                     const trace::Window& window) {
  const analyze::Report report = analyze::explain(trace, window);
  if (report.findings.empty()) return;
  const analyze::Finding& finding = report.findings.front();
  if (is_race(finding)) mark(timeline, trace, window, finding);
  if (finding.severity == Severity::Error) {
    timeline.note = error_text(finding);
  } else if (explained_.insert(finding.id).second) {
    timeline.note = heading_of(finding) + ": " + finding.message;
  } else if (finding.severity == Severity::Warning) {
    timeline.note = heading_of(finding);
  }
}

std::string errors_in(const analyze::Report& report) {
  std::string text;
  for (const analyze::Finding& finding : report.findings) {
    if (finding.severity == Severity::Error) text += error_text(finding) + '\n';
  }
  return text;
}

}  // namespace streams::course
