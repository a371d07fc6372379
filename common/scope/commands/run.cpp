/// @file
/// `streamscope run`: records an unmodified program on the GPU, then explains it.
#include <memory>

#include "cli/command.hpp"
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
  record::Options recording;
  std::vector<std::string> command;
};

int run_recorded(const RunOptions& options) {
  if (options.command.empty()) {
    throw support::UsageError("name a program: streamscope run [-o TRACE] -- PROGRAM ARGS...");
  }
  if (!options.output.empty()) require_replaceable(options.output, support::FileKind::Trace);

  support::Process program{options.command};
  program.outlive_interrupt = true;
  const record::Recording recording = record::record_program(program, options.recording);
  const int status = recording.result.status;
  keep_trace(options.output, recording.trace, {});
  tell_of_signal(recording.result, recording.trace.has_value());
  for (const std::string& failure : recording.failures) tell(failure);

  if (recording.trace) {
    if (!options.quiet) report(*recording.trace);
  } else if (recording.failures.empty()) {
    tell(options.command.front() +
         " made no CUDA call on a GPU, so there is nothing to explain (for a program that is "
         "built for the simulator, use `streamscope sim PROGRAM`)");
  }
  return status == 0 && !recording.failures.empty() ? 1 : status;
}

cli::Command run_command() {
  const auto options = std::make_shared<RunOptions>();
  return {"run",
          "record an unmodified program on the GPU, then explain it",
          {cli::option("-o,--output", "TRACE", &options->output, "keep the trace in this file"),
           cli::flag("-q,--quiet", options->quiet, "do not print the explanation"),
           cli::flag("--passive", options->recording.passive,
                     "do not read kernels' arguments or graphs, nor time host functions"),
           cli::after_dashes("PROGRAM ARGS...", options->command, "the program to record")},
          [options] { return run_recorded(*options); }};
}

const cli::Registration run_registration{run_command};

}  // namespace
}  // namespace streams::scope
