/// @file
/// What is known about an address in the program's code.
#pragma once

#include <optional>
#include <string>

#include "trace/resources.hpp"

namespace streams::sim {

/// The file that holds the code at `address`, and its place in that file.
[[nodiscard]] std::optional<trace::Frame> frame_of(const void* address);

/// The demangled name of the function at `address`; empty unless the program exports it.
[[nodiscard]] std::string function_name(const void* address);

/// "main.cu:42" for a return address; empty if `addr2line` cannot tell. Slow.
[[nodiscard]] std::string source_line(const void* return_address);

}  // namespace streams::sim
