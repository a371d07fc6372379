/// @file
/// The last pass, which works on the host compiler's x86-64 assembly.
#pragma once

#include <string>
#include <string_view>

namespace streams::simcc {

/// Gives each plain load and store in a kernel's body a site of its own, and handles its usual
/// cases in place, with no call. The program makes and reports the same accesses as without this.
[[nodiscard]] std::string inline_hooks(std::string_view assembly);

}  // namespace streams::simcc
