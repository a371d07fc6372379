/// @file
/// Checks the findings of a program's NVTX ranges against a file of expectations.
///
///     streams_expect_findings FILE TRACE.json
///     streams_expect_findings FILE -- PROGRAM ARGUMENT...
///
/// A line of FILE is `RANGE: finding, finding` (each must be reported) or `RANGE: clean` (no
/// warning and no error). `#` starts a comment line.
#include <cstdio>

#include "analyze/print.hpp"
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

bool check_line(const trace::Trace& trace, const std::string& line) {
  const std::size_t colon = line.rfind(':');
  if (colon == std::string::npos) throw support::UsageError("no colon in '" + line + "'");
  const std::string range(support::trim(std::string_view(line).substr(0, colon)));
  const std::optional<trace::Window> window = find_window(trace, range);
  if (!window) throw support::UsageError("the trace has no range called '" + range + "'");
  const analyze::Report report = analyze::explain(trace, window);
  bool all_met = true;
  for (const std::string& expected : support::split(line.substr(colon + 1), ',')) {
    all_met = meets(report, support::trim(expected)) && all_met;
  }
  std::string found;
  for (const analyze::Finding& finding : report.findings)
    found.append(" ").append(name(finding.id));
  std::printf("%s %s  (found:%s)\n", all_met ? "ok    " : "FAILED", line.c_str(), found.c_str());
  if (!all_met) std::printf("\n%s\n", to_text(trace, report).c_str());
  return all_met;
}

bool check_all(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2 || (arguments[1] == "--") != (arguments.size() > 2)) {
    throw support::UsageError("usage: streams_expect_findings FILE (TRACE | -- PROGRAM...)");
  }
  const std::vector<std::string> lines = support::lines_of(support::read_text(arguments[0]));
  const trace::Trace trace = arguments[1] == "--"
                                 ? traced_run({arguments.begin() + 2, arguments.end()})
                                 : trace::read_trace(arguments[1]);
  std::size_t checked = 0;
  bool all_met = true;
  for (const std::string& line : lines) {
    if (support::trim(line).empty() || support::starts_with(support::trim(line), "#")) continue;
    all_met = check_line(trace, line) && all_met;
    ++checked;
  }
  if (checked == 0) throw support::UsageError(arguments[0] + " expects nothing");
  return all_met;
}

}  // namespace
}  // namespace streams::tests

int main(int argc, char** argv) {
  using namespace streams::tests;
  return exit_status_of([&] { return check_all({argv + 1, argv + argc}); });
}
