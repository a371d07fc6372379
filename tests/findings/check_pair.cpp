/// @file
/// Checks one faulty program and its fixed twin, each explained from start to end.
///
///     check_pair [--watched] PROGRAM CASE FINDING SEVERITY [TEXT...]
///
/// The faulty one must get FINDING at SEVERITY, with each TEXT in its message or fix; SEVERITY
/// `unseen` means that this kind of trace cannot show it. The fixed one must get no warning and no
/// error. A warning's predicted saving must be within 20% of what the range `job` really gains.
#include <cstdio>

#include "analyze/print.hpp"
#include "prediction.hpp"
#include "traced_run.hpp"

namespace streams::tests {
namespace {

struct Run {
  trace::Trace trace;
  analyze::Report report;

  Run(const std::string& program, const std::string& name, const std::string& version, bool watched)
      : trace(traced_run({program, name, version}, watched)), report(analyze::explain(trace)) {
    std::printf("--- %s\n%s\n", version.c_str(), to_text(trace, report).c_str());
  }
};

bool require(bool holds, const std::string& what) {
  if (!holds) std::printf("FAILED: %s\n", what.c_str());
  return holds;
}

bool check_pair(std::vector<std::string> arguments) {
  const bool watched = !arguments.empty() && arguments[0] == "--watched";
  if (watched) arguments.erase(arguments.begin());
  const auto id = arguments.size() < 4 ? std::nullopt : analyze::parse_finding_id(arguments[2]);
  if (!id) throw support::UsageError("usage: check_pair PROGRAM CASE FINDING SEVERITY [TEXT...]");
  const std::string& severity = arguments[3];
  const Run faulty(arguments[0], arguments[1], "faulty", watched);
  const Run fixed(arguments[0], arguments[1], "fixed", watched);
  bool good = require(faulty.report.complete && fixed.report.complete, "both traces are complete");
  good = require(!fixed.report.has(analyze::Severity::Warning), "the fixed twin is clean") && good;
  if (severity == "unseen") return good;

  const analyze::Finding* finding = faulty.report.find(*id);
  if (!require(finding != nullptr && name(finding->severity) == severity,
               "the faulty program gets " + arguments[2] + " as a " + severity)) {
    return false;
  }
  for (auto text = arguments.begin() + 4; text != arguments.end(); ++text) {
    const bool says = (finding->message + finding->fix).find(*text) != std::string::npos;
    good = require(says, "the finding says '" + *text + "'") && good;
  }
  const bool is_slowdown = *id >= analyze::FindingId::PageableCopy && severity == "warning";
  if (!is_slowdown) return good;
  good = require(finding == &faulty.report.findings.front(), "it comes first") && good;
  const trace::Time saved = length_of(faulty.trace, "job") - length_of(fixed.trace, "job");
  return require(predicts(*finding, saved), "the prediction is within 20%") && good;
}

}  // namespace
}  // namespace streams::tests

int main(int argc, char** argv) {
  using namespace streams::tests;
  return exit_status_of([&] { return check_pair({argv + 1, argv + argc}); });
}
