/// @file
/// The constants of the program and of its shared libraries.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/hooks.hpp"

namespace streams::sim {

/// The read-only part of a loaded file that holds `address`, if any does.
[[nodiscard]] std::optional<Window> constants_around(std::uintptr_t address);

}  // namespace streams::sim
