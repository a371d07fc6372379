/// @file
/// The values of a profile's keys, as text. Readers throw support::UsageError.
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "profile/profile.hpp"

namespace streams::profile {

/// A whole number, and the range that it must lie in.
struct Count {
  int* value;
  int least;
  int most;
};

/// A size, and the least that it may be.
struct SizeFrom {
  Size* value;
  std::uint64_t least;
};

/// A place in a Profile.
using Slot = std::variant<Count, SizeFrom, Duration*, Bandwidth*, Source*, std::string*>;

/// Stores the value that `text` spells.
void read_value(std::string_view text, const Slot& slot);

/// The text that read_value() reads back.
[[nodiscard]] std::string value_text(const Slot& slot);

}  // namespace streams::profile
