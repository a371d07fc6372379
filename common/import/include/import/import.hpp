/// @file
/// Opens a trace of any profiler that streamscope knows (`streams::import`).
#pragma once

#include <string>

#include "trace/limits.hpp"
#include "trace/trace.hpp"

namespace streams::importing {

/// Reads and normalizes a trace of streamscope, of PyTorch's profiler or of Nsight Systems,
/// whichever the file's content shows it to be.
/// @throws support::UsageError with one line that names the file and the cause.
/// @throws support::Unavailable if the format needs `nsys` or SQLite, and that is missing.
[[nodiscard]] trace::Trace open_trace(const std::string& path, const trace::Limits& limits = {});

}  // namespace streams::importing
