/// @file
/// Finds the line of the user's own source behind each recorded call.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace streams::record {

/// One level of a call stack, inlined or not.
struct SourceFrame {
  std::string function;  ///< As the linker spells it, or as the source does.
  std::string file;      ///< Empty where unknown.
  std::uint32_t line = 0;
  bool inlined = false;  ///< Into the next frame.
};

/// The innermost frame that the user wrote: not in the toolkit's or the system's headers, nor in
/// the functions that nvcc generates for `<<<>>>`.
[[nodiscard]] std::optional<SourceFrame> users_frame(const std::vector<SourceFrame>& stack);

/// Replaces the return addresses of every site by a file and a line, through `addr2line`. A site
/// stays without them if the program has no line information or `addr2line` is not installed.
void resolve_sites(trace::Trace& trace);

}  // namespace streams::record
