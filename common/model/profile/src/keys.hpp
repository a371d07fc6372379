/// @file
/// The keys of a profile's file, and where each one's value is kept.
#pragma once

#include <string_view>
#include <vector>

#include "values.hpp"

namespace streams::profile {

/// One key, tied to one Profile.
struct Key {
  std::string_view name;
  Slot slot;
  bool seen = false;  ///< Whether the text being read has set it.
};

/// Every key, always in the same order.
[[nodiscard]] std::vector<Key> keys_of(Profile& p);

/// Whether a profile may be called this.
[[nodiscard]] bool is_valid_name(std::string_view name);

}  // namespace streams::profile
