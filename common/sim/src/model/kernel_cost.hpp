/// @file
/// How many blocks fit on a device, and how long a wave of them takes.
#pragma once

#include <cstdint>

#include "settings.hpp"
#include "sim/launch.hpp"

namespace streams::sim {

/// How many blocks one multiprocessor holds, by its limits on blocks, threads and shared memory.
[[nodiscard]] int blocks_per_multiprocessor(const profile::Hardware& device, std::uint64_t threads,
                                            std::uint64_t shared_bytes);

/// How long `blocks` blocks that start together hold their places, apart from the link.
/// @param occupied_share their part of all the places that are taken, above 0 and at most 1.
[[nodiscard]] Time wave_time(const profile::Profile& profile, const GridResult& result,
                             std::uint64_t blocks, double occupied_share);

}  // namespace streams::sim
