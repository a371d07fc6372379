/// @file
/// Checks the findings of a program's NVTX ranges against a file of expectations.
///
///     streams_expect_findings FILE TRACE.json
///     streams_expect_findings FILE --stored TRACE.json
///     streams_expect_findings FILE -- PROGRAM ARGUMENT...
///
/// A line of FILE is `RANGE: finding, finding` (each must be reported) or `RANGE: clean` (no
/// warning and no error). `reaches OTHER` among the findings says that the first one's saving must
/// be within 20% of how much shorter the range OTHER is. `#` starts a comment line. A stored trace
/// may lack some of the ranges; if it lacks them all, or does not exist, the check is skipped.
#include <cstdio>
#include <filesystem>

#include "analyze/print.hpp"
#include "prediction.hpp"
#include "support/text.hpp"
#include "traced_run.hpp"

namespace streams::tests {
namespace {

bool meets(const analyze::Report& report, std::string_view expected) {
  if (expected == "clean") {
    return report.complete && report.summary.operations > 0 &&
           !report.has(analyze::Severity::Warning);
  }
  const std::optional<analyze::FindingId> id = analyze::parse_finding_id(expected);
  if (!id) throw support::UsageError("there is no finding called '" + std::string(expected) + "'");
  return report.find(*id) != nullptr;
}

std::string range_of(const std::string& line) {
  const std::size_t colon = line.rfind(':');
  if (colon == std::string::npos) throw support::UsageError("no colon in '" + line + "'");
  return std::string(support::trim(std::string_view(line).substr(0, colon)));
}

bool check_line(const trace::Trace& trace, const std::string& line) {
  const std::string range = range_of(line);
  const std::optional<trace::Window> window = find_window(trace, range);
  if (!window) throw support::UsageError("the trace has no range called '" + range + "'");
  const analyze::Report report = analyze::explain(trace, window);
  bool all_met = true;
  for (const std::string& expected : support::split(line.substr(line.rfind(':') + 1), ',')) {
    const std::string_view wanted = support::trim(expected);
    constexpr std::string_view reaches = "reaches ";
    if (support::starts_with(wanted, reaches)) {
      const trace::Time other = length_of(trace, std::string(wanted.substr(reaches.size())));
      all_met = !report.findings.empty() &&
                predicts(report.findings[0], window->time.duration() - other) && all_met;
    } else {
      all_met = meets(report, wanted) && all_met;
    }
  }
  std::string found;
  for (const analyze::Finding& finding : report.findings)
    found.append(" ").append(name(finding.id));
  std::printf("%s %s  (found:%s)\n", all_met ? "ok    " : "FAILED", line.c_str(), found.c_str());
  if (!all_met) std::printf("\n%s\n", to_text(trace, report).c_str());
  return all_met;
}

trace::Trace trace_from(const std::vector<std::string>& source) {
  if (source.size() == 1) return trace::read_trace(source[0]);
  if (source.size() > 1 && source[0] == "--") return traced_run({source.begin() + 1, source.end()});
  if (source.size() != 2 || source[0] != "--stored") {
    throw support::UsageError(
        "usage: streams_expect_findings FILE ([--stored] TRACE | -- PROGRAM...)");
  }
  if (!std::filesystem::exists(source[1])) {
    throw support::Unavailable("Skipped: no run on a GPU is stored as " + source[1]);
  }
  return trace::read_trace(source[1]);
}

bool check_all(const std::vector<std::string>& arguments) {
  const trace::Trace trace =
      trace_from({arguments.begin() + (arguments.empty() ? 0 : 1), arguments.end()});
  const bool stored = arguments[1] == "--stored";
  const std::vector<std::string> lines = support::lines_of(support::read_text(arguments[0]));
  std::size_t checked = 0;
  bool all_met = true;
  for (const std::string& line : lines) {
    if (support::trim(line).empty() || support::starts_with(support::trim(line), "#")) continue;
    if (stored && !find_window(trace, range_of(line))) {
      std::printf("absent %s\n", line.c_str());
      continue;
    }
    all_met = check_line(trace, line) && all_met;
    ++checked;
  }
  if (checked == 0 && stored) throw support::Unavailable("Skipped: none of the ranges is stored");
  if (checked == 0) throw support::UsageError(arguments[0] + " expects nothing");
  return all_met;
}

}  // namespace
}  // namespace streams::tests

int main(int argc, char** argv) {
  using namespace streams::tests;
  return exit_status_of([&] { return check_all({argv + 1, argv + argc}); });
}
