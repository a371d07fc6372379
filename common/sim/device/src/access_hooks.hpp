/// @file
/// Tells the hooks for plain loads and stores from other functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "access_sites.hpp"

namespace streams::sim::executor {

/// The access that a hook announces.
struct AccessHook {
  Mode mode = Mode::Read;
  std::size_t bytes = 0;  ///< 0 if that is its second argument.
};

/// The hook that begins at `address`, if any.
[[nodiscard]] std::optional<AccessHook> access_hook_at(std::uintptr_t address);

}  // namespace streams::sim::executor
