/// @file
/// A sign of life from a long run.
#pragma once

#include <cstdint>

#include "sim/launch.hpp"

namespace streams::sim::executor {

/// This block of a launch begins. If stderr is a terminal, a line says so every few seconds.
void show_progress(const Launch& launch, std::uint64_t block, std::uint64_t blocks);

}  // namespace streams::sim::executor
