/// @file
/// Says where a report's times come from.
#pragma once

#include <string>

#include "analyze/print.hpp"

namespace streams::analyze {

/// "simulated, profile reference" or "recorded on a GPU".
[[nodiscard]] std::string origin_text(const Report& report);

}  // namespace streams::analyze
