/// @file
/// Reads and rewords the host compiler's messages.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace streams::simcc {

/// The host compiler saw the rewritten code, but quotes the user's. So this drops its carets, which
/// point at the wrong columns, and calls each kernel by its own name.
[[nodiscard]] std::string in_users_terms(const std::string& messages);

/// Whether the linker found no `main`.
[[nodiscard]] bool misses_main(std::string_view messages);

/// Whether `line` holds any of `phrases`.
[[nodiscard]] bool mentions(std::string_view line, std::initializer_list<std::string_view> phrases);

}  // namespace streams::simcc
