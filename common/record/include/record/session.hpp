/// @file
/// Runs an unmodified program on the GPU with the recorder inside it (`streams::record`).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// How to record.
struct Options {
  /// Keep to what CUPTI documents: no kernel arguments, graph nodes or host functions' times.
  bool passive = false;
  /// See which bytes the kernels and the host touch, in place of when the work ran.
  bool watch = false;
};

/// What became of a program.
struct Recording {
  support::ProcessResult result;
  /// Of the program and all that it started. None if no process could be recorded, or used CUDA.
  std::optional<trace::Trace> trace;
  /// Why processes that used CUDA could not be recorded; each is also a gap of the trace, if any.
  std::vector<std::string> failures;
};

/// Runs `program` to its end and gathers its trace.
/// @throws support::Unavailable before the program starts, if there is no driver, no CUPTI or no
/// recorder library, or if another tool is being injected; and after it, if the GPU cannot be
/// watched.
[[nodiscard]] Recording record_program(support::Process program, const Options& options = {});

}  // namespace streams::record
