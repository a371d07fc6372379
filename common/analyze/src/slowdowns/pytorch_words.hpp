/// @file
/// Fixes in PyTorch's own words that several causes give.
#pragma once

#include "trace/trace.hpp"

namespace streams::analyze {

/// For its calls of `cudaFree` and `cudaMalloc`, whether they wait or are only slow.
inline constexpr const char* keep_pytorchs_cache =
    "Take torch.cuda.empty_cache() out of the loop. If there is none, the caching allocator is "
    "short "
    "of memory: use less, or set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.";

/// For a sync, or a download that the host waits for, by the operator that it is hidden in.
[[nodiscard]] const char* fix_for_pytorchs_wait(const trace::Trace& trace, const trace::Call& call);

}  // namespace streams::analyze
