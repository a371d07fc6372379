/// @file
/// `streamscope run`: records an unmodified program on the GPU, then explains it.
#include <algorithm>
#include <csignal>
#include <iterator>
#include <memory>

#include "cli/command.hpp"
#include "record/lend_accesses.hpp"
#include "record/session.hpp"
#include "report.hpp"
#include "support/error.hpp"
#include "support/replacing.hpp"
#include "watched_program.hpp"

namespace streams::scope {
namespace {

struct RunOptions {
  std::string output;
  bool quiet = false;
  bool races = false;
  record::Options recording;
  std::vector<std::string> command;
};

/// The timed run keeps its figures and its findings about speed and timing. The watched run knows
/// better about all else.
void take_faults(analyze::Report& timed, const analyze::Report& watched) {
  const auto needs_times = [](const analyze::Finding& each) {
    return is_about_speed(each.id) || each.id == analyze::FindingId::BadTiming;
  };
  std::vector<analyze::Finding> findings;
  std::remove_copy_if(watched.findings.begin(), watched.findings.end(),
                      std::back_inserter(findings), needs_times);
  std::copy_if(timed.findings.begin(), timed.findings.end(), std::back_inserter(findings),
               needs_times);
  std::stable_sort(findings.begin(), findings.end(),
                   [](const auto& a, const auto& b) { return a.severity > b.severity; });
  timed.findings = std::move(findings);
  timed.unchecked = watched.unchecked;
  for (const std::string& gap : watched.gaps) {
    if (std::count(timed.gaps.begin(), timed.gaps.end(), gap) == 0) timed.gaps.push_back(gap);
  }
  timed.complete = timed.gaps.empty();
}

/// Runs the program a second time, watched, unless the user has just stopped the first.
void report_with_races(trace::Trace& timed, const support::ProcessResult& first,
                       const RunOptions& options) {
  if (first.signal == SIGINT || first.signal == SIGTERM) return report(timed);
  tell("running the program once more, with its accesses watched");
  record::Options how;
  how.watch = true;
  std::optional<trace::Trace> watched;
  try {
    watched = record_and_tell(options.command, how, "").trace;
  } catch (const support::Unavailable&) {
    report(timed);
    throw;
  }
  if (!watched) return report(timed);
  record::lend_accesses(*watched, timed);
  analyze::Report found = analyze::explain(timed);
  take_faults(found, analyze::explain(*watched));
  report(timed, found);
}

int run_recorded(const RunOptions& options) {
  if (options.command.empty()) {
    throw support::UsageError("name a program: streamscope run [-o TRACE] -- PROGRAM ARGS...");
  }
  if (options.races && options.quiet) {
    throw support::UsageError("--races adds to the explanation, which --quiet leaves out");
  }
  if (!options.output.empty()) require_replaceable(options.output, support::FileKind::Trace);

  record::Recording timed = record_and_tell(options.command, options.recording, options.output);
  if (timed.trace && !options.quiet && !options.races) report(*timed.trace);
  if (timed.trace && options.races) report_with_races(*timed.trace, timed.result, options);
  const int status = timed.result.status;
  return status == 0 && !timed.failures.empty() ? 1 : status;
}

cli::Command run_command() {
  const auto options = std::make_shared<RunOptions>();
  return {"run",
          "record an unmodified program on the GPU, then explain it",
          {cli::option("-o,--output", "TRACE", &options->output, "keep the trace in this file"),
           cli::flag("-q,--quiet", options->quiet, "do not print the explanation"),
           cli::flag("--races", options->races,
                     "run it a second time with its accesses watched, to find races"),
           cli::flag("--passive", options->recording.passive,
                     "do not read kernels' arguments or graphs, nor time host functions"),
           cli::after_dashes("PROGRAM ARGS...", options->command, "the program to record")},
          [options] { return run_recorded(*options); }};
}

const cli::Registration run_registration{run_command};

}  // namespace
}  // namespace streams::scope
