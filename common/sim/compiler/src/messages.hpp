/// @file
/// Reads and rewords the host compiler's messages.
#pragma once

#include <string>
#include <string_view>

namespace streams::simcc {

/// The host compiler saw the rewritten code, but quotes the user's. So this drops its carets, which
/// point at the wrong columns, and calls each kernel by its own name.
[[nodiscard]] std::string in_users_terms(const std::string& messages);

/// Whether the linker found no `main`.
[[nodiscard]] bool misses_main(std::string_view messages);

/// Lines that say which errors come from what the simulator lacks, rather than from the program.
[[nodiscard]] std::string notes_on_what_is_missing(const std::string& messages);

}  // namespace streams::simcc
