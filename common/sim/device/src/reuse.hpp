/// @file
/// Tells how lately the bytes of a wave were last used, and so whether a cache still holds them.
#pragma once

#include <vector>

#include "sim/launch.hpp"

namespace streams::sim::executor {

/// Takes note that a wave has used `runs`, and returns the part of them that a cache of
/// `cache_bytes` still held.
/// @param begins_launch whether it is the first wave of its kernel.
[[nodiscard]] double use_cache(const std::vector<Window>& runs, std::uint64_t cache_bytes,
                               bool begins_launch);

}  // namespace streams::sim::executor
