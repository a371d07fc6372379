/// @file
/// The SQLite export of Nsight Systems.
#pragma once

#include <string>

#include "trace/limits.hpp"
#include "trace/trace.hpp"

namespace streams::importing {

/// The trace, still to be normalized. @throws trace::Refusal
[[nodiscard]] trace::Trace read_nsight(const std::string& path, const trace::Limits& limits);

}  // namespace streams::importing
