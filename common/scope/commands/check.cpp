/// @file
/// `streamscope check`: a verdict for CI.
#include <algorithm>
#include <memory>

#include "import/import.hpp"
#include "report.hpp"

namespace streams::scope {
namespace {

constexpr int found_fault_status = 1;
constexpr int unchecked_status = 4;

struct CheckOptions {
  std::string trace;
  std::string range;
  bool strict = false;
  bool speed_only = false;
  bool json = false;
};

int speed_verdict(const analyze::Report& report) {
  const auto is_slowdown = [](const analyze::Finding& each) {
    return is_about_speed(each.id) && each.severity == analyze::Severity::Warning;
  };
  if (std::any_of(report.findings.begin(), report.findings.end(), is_slowdown))
    return found_fault_status;
  return report.has_all_times ? 0 : unchecked_status;
}

int check_trace(const CheckOptions& options) {
  const trace::Trace trace = importing::open_trace(options.trace);
  analyze::Report found = explain_range(trace, options.range);
  found.critical_path.clear();
  print_result(options.json ? to_json(trace, found)
                            : to_text(trace, found, text_style(STDOUT_FILENO)));
  if (options.speed_only) return speed_verdict(found);
  if (found.has(options.strict ? analyze::Severity::Warning : analyze::Severity::Error)) {
    return found_fault_status;
  }
  if (!found.simulated) {
    std::fputs(
        "streamscope: races were not checked, since a trace from a GPU holds only timing. "
        "`streamscope sim FILE.cu` checks them; `check --speed-only` judges only speed.\n",
        stderr);
  }
  return found.races_checked() ? 0 : unchecked_status;
}

cli::Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check",
          "for CI: exit 1 on an error finding, 4 if races could not be checked",
          {cli::positional("TRACE", &options->trace, "a trace file"), range_option(options->range),
           cli::flag("--strict", options->strict, "exit 1 on a warning too"),
           cli::flag("--speed-only", options->speed_only,
                     "exit 1 on a warning about speed, and ask nothing about races"),
           cli::flag("--json", options->json, "print JSON instead of text")},
          [options] { return check_trace(*options); }};
}

const cli::Registration check_registration{check_command};

}  // namespace
}  // namespace streams::scope
