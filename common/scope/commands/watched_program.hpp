/// @file
/// What the commands that run a program and then explain it have in common.
#pragma once

#include <fmt/format.h>

#include <cstring>
#include <optional>
#include <string_view>

#include "record/session.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "trace/writer.hpp"

namespace streams::scope {

/// Prints one line of streamscope's own among the program's output.
inline void tell(std::string_view message) {
  fmt::print(stderr, "streamscope: {}\n", support::printable(message));
}

/// Says so if a signal ended the program.
inline void tell_of_signal(const support::ProcessResult& result, bool has_trace) {
  if (result.signal == 0) return;
  tell(fmt::format("the program was ended by signal {} ({}){}", result.signal,
                   strsignal(result.signal),
                   has_trace ? "; the trace holds what happened until then" : ""));
}

/// Writes a run's trace to `path`, unless that is empty. A run that left none gets one that says
/// so, lest an earlier run's file be taken for its own. Call this before printing anything: the
/// terminal may be gone.
inline void keep_trace(const std::string& path, const std::optional<trace::Trace>& trace,
                       const trace::Origin& origin) {
  if (path.empty()) return;
  if (trace) return trace::write_trace(path, *trace);
  trace::write_trace(path, {origin, {{trace::GapKind::Interrupted, "no CUDA call was traced"}}});
}

/// Runs `command` on the GPU, keeps its trace at `path` as keep_trace() does, and says what went
/// wrong.
inline record::Recording record_and_tell(const std::vector<std::string>& command,
                                         const record::Options& options, const std::string& path) {
  support::Process program{command};
  program.outlive_interrupt = true;
  record::Recording recording = record::record_program(program, options);
  keep_trace(path, recording.trace, {});
  tell_of_signal(recording.result, recording.trace.has_value());
  for (const std::string& failure : recording.failures) tell(failure);
  if (!recording.trace && recording.failures.empty()) {
    tell(command.front() +
         " made no CUDA call on a GPU, so there is nothing to explain (for a program that is "
         "built for the simulator, use `streamscope sim PROGRAM`)");
  }
  return recording;
}

}  // namespace streams::scope
