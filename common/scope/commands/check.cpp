/// @file
/// `streamscope check`: a verdict for CI.
#include <algorithm>
#include <memory>

#include "import/import.hpp"
#include "record/session.hpp"
#include "report.hpp"
#include "support/replacing.hpp"
#include "watched_program.hpp"

namespace streams::scope {
namespace {

constexpr int found_fault_status = 1;
constexpr int unchecked_status = 4;

struct CheckOptions {
  std::string trace;
  std::vector<std::string> command;
  std::string output;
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

int verdict(const trace::Trace& trace, const CheckOptions& options) {
  analyze::Report found = explain_range(trace, options.range);
  found.critical_path.clear();
  print_result(options.json ? to_json(trace, found)
                            : to_text(trace, found, text_style(STDOUT_FILENO)));
  if (options.speed_only) return speed_verdict(found);
  if (found.has(options.strict ? analyze::Severity::Warning : analyze::Severity::Error)) {
    return found_fault_status;
  }
  if (!found.simulated && !found.watched) {
    tell(
        "races were not checked, since this trace holds only timing. `streamscope check -- "
        "PROGRAM` checks them on a GPU, and `streamscope sim FILE.cu` without one; `check "
        "--speed-only` judges only speed.");
  }
  return found.races_checked() ? 0 : unchecked_status;
}

/// A program that fails has not shown all that it does, so it never passes.
int check_program(const CheckOptions& options) {
  if (!options.output.empty()) require_replaceable(options.output, support::FileKind::Trace);
  record::Options how;
  how.watch = !options.speed_only;
  const record::Recording recording = record_and_tell(options.command, how, options.output);
  const int status = recording.trace ? verdict(*recording.trace, options) : unchecked_status;
  if (recording.result.succeeded() || status == found_fault_status) return status;
  tell(fmt::format("the program failed with status {}", recording.result.status));
  return found_fault_status;
}

int check(const CheckOptions& options) {
  if (options.trace.empty() == options.command.empty()) {
    throw support::UsageError(
        "name one trace or one program: streamscope check TRACE, or streamscope check -- PROGRAM "
        "ARGS...");
  }
  if (!options.command.empty()) return check_program(options);
  if (!options.output.empty()) throw support::UsageError("--output needs a program to run");
  return verdict(importing::open_trace(options.trace), options);
}

cli::Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check",
          "for CI: exit 1 on an error finding, 4 if races could not be checked",
          {cli::optional_positional("TRACE", &options->trace, "a trace file"),
           cli::option("-o,--output", "TRACE", &options->output,
                       "keep the program's trace in this file"),
           range_option(options->range),
           cli::flag("--strict", options->strict, "exit 1 on a warning too"),
           cli::flag("--speed-only", options->speed_only,
                     "exit 1 on a warning about speed, and ask nothing about races"),
           cli::flag("--json", options->json, "print JSON instead of text"),
           cli::after_dashes("PROGRAM ARGS...", options->command,
                             "a program to run on the GPU, with its accesses watched")},
          [options] { return check(*options); }};
}

const cli::Registration check_registration{check_command};

}  // namespace
}  // namespace streams::scope
