/// @file
/// How many blocks fit on a device, and how long a wave of them takes.
#pragma once

#include <cstdint>

#include "model/wave_cost.hpp"
#include "settings.hpp"
#include "sim/launch.hpp"

namespace streams::sim {

/// How many blocks one multiprocessor holds, by its limits on blocks, threads and shared memory.
[[nodiscard]] int blocks_per_multiprocessor(const profile::Hardware& device, std::uint64_t threads,
                                            std::uint64_t shared_bytes);

/// What the `blocks` blocks that gave `result` ask of the device. It leaves `faulted` at zero.
[[nodiscard]] model::WaveCost wave_cost(const profile::Profile& profile, const GridResult& result,
                                        std::uint64_t blocks);

}  // namespace streams::sim
