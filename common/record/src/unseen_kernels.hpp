/// @file
/// Whether it matters that a kernel's bytes are not known.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// Some operations of a trace.
using Kernels = std::vector<const trace::Operation*>;

/// Names something that could race with one of `kernels`: other work that CUDA does not order with
/// it, or the host, if that touched a block which it is handed. The clearing of a buffer that no
/// work is seen to use counts only for a kernel that is handed that buffer.
/// @param trace Of one process, and not yet normalized.
[[nodiscard]] std::optional<std::string> rival_of(const Kernels& kernels, const Journal& journal,
                                                  const trace::Trace& trace);

}  // namespace streams::record
