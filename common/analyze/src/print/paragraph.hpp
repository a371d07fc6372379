/// @file
/// Wrapped text for a terminal.
#pragma once

#include <string>
#include <string_view>

#include "analyze/print.hpp"

namespace streams::analyze {

/// `text`, made printable and wrapped, after `lead`; later lines are indented as far.
[[nodiscard]] std::string paragraph(std::string_view lead, std::string_view text,
                                    const TextStyle& style);

/// "simulated, profile reference" or "recorded on a GPU".
[[nodiscard]] std::string origin_text(const Report& report);

}  // namespace streams::analyze
