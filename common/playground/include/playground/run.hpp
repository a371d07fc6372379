/// @file
/// Runs a playground program on the model, with no compiler and no simulator.
#pragma once

#include "playground/source.hpp"
#include "trace/trace.hpp"

namespace streams::playground {

/// What a program did.
struct Run {
  trace::Trace trace;  ///< As the simulator would write it for `source`.
  trace::Window job;   ///< From the reader's first call until all work has ended.
};

[[nodiscard]] Run run(const Program& program, const Source& source);

}  // namespace streams::playground
