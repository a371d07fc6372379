/// @file
/// `streamscope check`: a verdict for CI.
#include <memory>

#include "report.hpp"
#include "trace/reader.hpp"

namespace streams::scope {
namespace {

constexpr int found_fault_status = 1;
constexpr int incomplete_trace_status = 4;

struct CheckOptions {
  std::string trace;
  std::string range;
  bool strict = false;
  bool json = false;
};

int check_trace(const CheckOptions& options) {
  const trace::Trace trace = trace::read_trace(options.trace);
  analyze::Report found = explain_range(trace, options.range);
  found.critical_path.clear();
  print_result(options.json ? to_json(trace, found)
                            : to_text(trace, found, text_style(STDOUT_FILENO)));
  if (found.has(options.strict ? analyze::Severity::Warning : analyze::Severity::Error)) {
    return found_fault_status;
  }
  return found.complete ? 0 : incomplete_trace_status;
}

cli::Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check",
          "for CI: exit 1 on an error finding, 4 on an incomplete trace",
          {cli::positional("TRACE", &options->trace, "a trace file"), range_option(options->range),
           cli::flag("--strict", options->strict, "exit 1 on a warning too"),
           cli::flag("--json", options->json, "print JSON instead of text")},
          [options] { return check_trace(*options); }};
}

const cli::Registration check_registration{check_command};

}  // namespace
}  // namespace streams::scope
