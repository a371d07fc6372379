/// @file
/// What each performance warning says.
#pragma once

#include <string>

#include "findings/suspects.hpp"

namespace streams::analyze {

/// The words of a finding.
struct Advice {
  std::string message;
  std::string fix;
  std::string lesson;
};

/// Explains a cause by its worst instance.
[[nodiscard]] Advice advise(const Analysis& analysis, FindingId id, const Suspect& worst);

}  // namespace streams::analyze
