/// @file
/// Whether it matters that a kernel's bytes are not known.
#pragma once

#include <vector>

#include "trace/trace.hpp"

namespace streams::record {

/// Whether CUDA guarantees that all other work of the process ends before each of `kernels` starts,
/// or starts after it has ended. Threads count as ordered as they ran. Ids must be indices.
[[nodiscard]] bool run_alone(const trace::Trace& trace,
                             const std::vector<const trace::Operation*>& kernels);

}  // namespace streams::record
